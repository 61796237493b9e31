from typing import Any

from rest_framework import serializers

from accounting.api.plans import Options
from crr.api.publications import DifferenceSerializer
from portal.console.services.proposals import APPLY_PERMISSION, VIEW_PERMISSIONS, Proposal
from portal.core.api.base import PortalGenericViewSet
from portal.core.api.routes import get, post
from portal.core.models import Site


class ProposalQuery(serializers.Serializer[Any]):
    resource = serializers.CharField(default="", help_text="Only the resource of this name.")


class ProposalSerializer(serializers.Serializer[Any]):
    changes = DifferenceSerializer(many=True)
    notes = serializers.ListField(
        child=serializers.CharField(), help_text="What is not proposed, and why."
    )
    fingerprint = serializers.CharField(help_text="Stands for exactly these changes.")
    document = serializers.DictField(help_text="The site's CRR with all of them.")


class AcceptanceSerializer(Options, ProposalQuery):
    take = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        max_length=10_000,
        help_text="The places of the changes to store. Without it, all are stored.",
    )
    fingerprint = serializers.CharField(
        required=False, help_text="Answer 409 unless the proposal is still the one that had this."
    )


class TakenSerializer(serializers.Serializer[Any]):
    changes = DifferenceSerializer(many=True)


class ProposalViewSet(PortalGenericViewSet[Site]):
    queryset = Site.objects.all()
    filter_backends = []
    also_needs = VIEW_PERMISSIONS

    @get(query=ProposalQuery, reply=ProposalSerializer)
    def crr_proposal(self, site: Site, resource: str) -> Proposal:
        """How the site's CRR would change if it followed the inventories and the jobs."""
        return Proposal(site, resource)

    @post(permission=APPLY_PERMISSION, body=AcceptanceSerializer, reply=TakenSerializer)
    def apply_crr_proposal(
        self,
        site: Site,
        resource: str,
        dry_run: bool,
        take: list[str] | None = None,
        fingerprint: str | None = None,
    ) -> object:
        """Store the proposed changes, or some of them, and publish the CRR."""
        proposal = Proposal(site, resource)
        taken = proposal.chosen(take, fingerprint) if dry_run else proposal.apply(take, fingerprint)
        return {"changes": [suggestion.change for suggestion in taken]}
