from rest_framework import serializers

from accounting.api.plans import Options, SentencesSerializer
from accounting.corrections.erasing import plan_erasure
from accounting.domain.entries import MAX_TEXT_LENGTH
from accounting.models import Erasure
from accounting.models.erasures import MAY_ERASE
from accounting.tasks.corrections import request_erasure
from portal.core.api.base import PortalSerializer, ReadOnlyViewSet
from portal.core.api.routes import post
from portal.core.api.tasks import ALL_STARTED, started
from portal.core.models import VIEW_PERSONAL_DATA, Site, visible_to


class EraseOptions(Options):
    dn = serializers.CharField(
        default="", max_length=MAX_TEXT_LENGTH, help_text="A whole DN, or a token's subject."
    )
    user = serializers.CharField(
        default="", max_length=MAX_TEXT_LENGTH, help_text="In place of dn."
    )
    site = serializers.PrimaryKeyRelatedField(
        queryset=Site.objects.all(), required=False, help_text="By default, all that you can see."
    )


class ErasurePlanSerializer(SentencesSerializer):
    pseudonyms = serializers.ListField(child=serializers.CharField())
    jobs = serializers.IntegerField()
    ce_records = serializers.IntegerField()
    summaries = serializers.IntegerField()
    sent_months = serializers.ListField(
        child=serializers.CharField(), help_text="Those that have gone to APEL with the name."
    )


class ErasureSerializer(PortalSerializer[Erasure]):
    class Meta:
        model = Erasure
        fields = ["id", "site", "pseudonym", "requested_at", "finished_at"]


class ErasureViewSet(ReadOnlyViewSet[Erasure]):
    serializer_class = ErasureSerializer
    filterset_fields = ["site", "pseudonym"]

    @post(
        detail=False,
        permission=MAY_ERASE,
        also_needs=[VIEW_PERSONAL_DATA],
        body=EraseOptions,
        reply={200: ErasurePlanSerializer, **ALL_STARTED},
    )
    def erase(self, dry_run: bool, site: Site | None = None, **name: str) -> object:
        """Replace one person's DN or user name with a pseudonym. No total changes."""
        sites = [site] if site else list(visible_to(self.request.user, Site.objects.all()))
        plan = plan_erasure(sites, **name)
        return plan if dry_run else started(request_erasure(sites, **name))
