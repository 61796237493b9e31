"""Erasing a person, and the record of the pseudonyms that this has given."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.decorators import display

from accounting.corrections.erasing import ErasurePlan, plan_erasure
from accounting.domain.entries import MAX_TEXT_LENGTH
from accounting.models import Erasure
from accounting.models.erasures import MAY_ERASE
from accounting.tasks.corrections import request_erasure
from portal.core.admin import PreviewPage, ReadOnlyAdmin, StyledForm, link, run_url
from portal.core.models import VIEW_PERSONAL_DATA, Site, visible_to


class EraseForm(StyledForm):
    dn = forms.CharField(
        label="DN", required=False, max_length=MAX_TEXT_LENGTH, help_text="Or a token's subject."
    )
    user = forms.CharField(label="Or a local user name", required=False, max_length=MAX_TEXT_LENGTH)
    site = forms.ModelChoiceField(Site.objects.all(), required=False, empty_label="All sites")


class ErasePage(PreviewPage):
    route = "erase/"
    title = "Erase a person"
    introduction = "A pseudonym takes the place of the name. You see what changes beforehand."
    confirm_label = "Erase"
    is_destructive = True
    preview_template = "accounting/corrections/erase.html"
    permission_required = [MAY_ERASE, VIEW_PERSONAL_DATA]
    form_class = EraseForm

    def plan(self, form: EraseForm) -> ErasurePlan:
        return plan_erasure(**self._asked(form))

    def apply(self, form: EraseForm, preview: ErasurePlan) -> HttpResponse:
        first, *others = request_erasure(**self._asked(form))
        return redirect(self.model_admin.page_url("changelist") if others else run_url(first))

    def _asked(self, form: EraseForm) -> dict[str, Any]:
        asked = dict(form.cleaned_data)
        site, visible = asked.pop("site"), visible_to(self.request.user, Site.objects.all())
        return asked | {"sites": [site] if site else list(visible)}


@admin.register(Erasure)
class ErasureAdmin(ReadOnlyAdmin):
    list_display = ["pseudonym", "site", "requested_at", "state", "months"]
    list_filter = ["site"]
    search_fields = ["pseudonym"]
    fields = [("pseudonym", "site"), ("requested_at", "finished_at"), "months"]
    pages = [ErasePage]
    actions_list = ["to_erase"]

    to_erase = link(ErasePage, icon="person_off", permission=MAY_ERASE)

    @display(label={"done": "success", "under way": "warning"})
    def state(self, erasure: Erasure) -> str:
        return "done" if erasure.finished_at else "under way"

    @display(description="months that APEL has with the name")
    def months(self, erasure: Erasure) -> str:
        return ", ".join(sorted(erasure.sent_months)) or "None"

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """One whose name cannot be decrypted holds up the site's logs, so it may be given up."""
        if obj and not obj.has_name and request.user.has_perm("accounting.delete_erasure"):
            return True
        return super().has_delete_permission(request, obj)
