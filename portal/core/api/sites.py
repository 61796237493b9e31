from portal.core.api.base import EditableViewSet, PortalSerializer
from portal.core.models import VO, Site


class SiteSerializer(PortalSerializer[Site]):
    class Meta:
        model = Site
        fields = ["id", "name", "description", "is_default", "log_folder", "former_names"]
        # DRF would refuse a second site that is *not* the default; `full_clean` has the rule.
        extra_kwargs: dict[str, dict[str, object]] = {"is_default": {"validators": []}}


class SiteViewSet(EditableViewSet[Site]):
    serializer_class = SiteSerializer
    filterset_fields = ["name", "is_default"]
    search_fields = ["name", "description"]


class VOSerializer(PortalSerializer[VO]):
    class Meta:
        model = VO
        fields = ["id", "name", "description"]


class VOViewSet(EditableViewSet[VO]):
    serializer_class = VOSerializer
    filterset_fields = ["name"]
    search_fields = ["name", "description"]
