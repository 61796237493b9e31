from accounting.api.plans import SENTENCES_OR_RUN, Options
from accounting.corrections.retention import plan_retention
from accounting.models import Retention
from accounting.tasks.ingest import prune
from portal.core.api.base import EditableViewSet, PortalSerializer
from portal.core.api.routes import post
from portal.core.api.tasks import started


class RetentionSerializer(PortalSerializer[Retention]):
    class Meta:
        model = Retention
        fields = ["id", "site", "months"]


class RetentionViewSet(EditableViewSet[Retention]):
    serializer_class = RetentionSerializer
    filterset_fields = ["site"]

    @post(permission="accounting.change_retention", body=Options, reply=SENTENCES_OR_RUN)
    def prune(self, retention: Retention, dry_run: bool) -> object:
        """Remove the jobs of the months that are past the period, and that APEL is not owed."""
        return plan_retention(retention) if dry_run else started(prune.request(retention))
