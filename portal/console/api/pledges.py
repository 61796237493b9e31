from portal.console.models import Pledge
from portal.core.api.base import EditableViewSet, PortalSerializer


class PledgeSerializer(PortalSerializer[Pledge]):
    class Meta:
        model = Pledge
        fields = ["id", "site", "vo", "year", "power", "benchmark_type"]


class PledgeViewSet(EditableViewSet[Pledge]):
    queryset = Pledge.objects.all()
    serializer_class = PledgeSerializer
    filterset_fields = ["site", "vo", "year"]
