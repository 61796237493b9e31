"""The proposal's page, which sits among those of the resources."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

import crr.admin  # noqa: F401  (registers the resources' admin)
from crr.domain.values import MAX_TEXT
from crr.models import Resource
from portal.console.services.proposals import APPLY_PERMISSION, VIEW_PERMISSIONS, Proposal
from portal.core.admin import AdminPage, StyledForm
from portal.core.errors import Conflict, Refusal
from portal.core.models import Site, visible_to_actor
from portal.core.services.sites import sites_by_claim_to_default
from portal.core.text import counted


class SubjectForm(StyledForm):
    site = forms.ModelChoiceField(Site.objects.all(), empty_label=None)
    resource = forms.CharField(
        label="Only this resource, or a new name", max_length=MAX_TEXT, required=False
    )

    def __init__(self, request: HttpRequest) -> None:
        usual = visible_to_actor(sites_by_claim_to_default()).values_list("pk", flat=True).first()
        super().__init__({"site": usual, **request.GET.dict()})

    def proposal(self) -> Proposal | None:
        try:
            asked = self.cleaned_data if self.is_valid() else None
            return Proposal(asked["site"], asked["resource"]) if asked else None
        except Refusal as refusal:
            self.add_error("resource", str(refusal))
            return None


class ProposalPage(AdminPage):
    route = "propose/"
    title = "Proposed CRR"
    template_name = "console/proposal.html"
    permission_required = VIEW_PERMISSIONS

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._show()

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not request.user.has_perm(APPLY_PERMISSION):
            raise PermissionDenied
        take = request.POST.getlist("take")
        if (proposal := SubjectForm(request).proposal()) is None:
            return self._show()
        try:
            taken = proposal.apply(take, request.POST.get("shown", ""))
        except Conflict as conflict:
            messages.warning(request, str(conflict))
            return self._show(ticked=set(take))
        if not taken:
            messages.warning(request, "No change was ticked, so nothing was stored.")
            return self._show(ticked=set())
        messages.success(
            request, f"Took {counted(len(taken), 'change')} into {proposal.site}'s CRR."
        )
        return redirect("admin:crr_resource_changelist")

    def _show(self, ticked: set[str] | None = None) -> HttpResponse:
        form = SubjectForm(self.request)
        context = self.get_context_data(form=form, proposal=form.proposal(), ticked=ticked)
        return self.render_to_response(context)


resource_admin: Any = admin.site.get_model_admin(Resource)
resource_admin.pages = (*resource_admin.pages, ProposalPage)
