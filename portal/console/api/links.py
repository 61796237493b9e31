from portal.console.models import CloudLink, SourceLink
from portal.core.api.base import EditableViewSet, PortalSerializer


class SourceLinkSerializer(PortalSerializer[SourceLink]):
    class Meta:
        model = SourceLink
        fields = ["id", "source", "resource"]


class SourceLinkViewSet(EditableViewSet[SourceLink]):
    serializer_class = SourceLinkSerializer
    filterset_fields = ["source", "resource"]


class CloudLinkSerializer(PortalSerializer[CloudLink]):
    class Meta:
        model = CloudLink
        fields = ["id", "resource", "group"]


class CloudLinkViewSet(EditableViewSet[CloudLink]):
    serializer_class = CloudLinkSerializer
    filterset_fields = ["resource", "group"]
