import math
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html_join
from unfold.decorators import display
from unfold.widgets import UnfoldBooleanSwitchWidget

from accounting.admin.plans import SentencesPage
from accounting.corrections.retention import plan_retention
from accounting.models import Retention
from accounting.tasks.ingest import prune
from portal.core.admin import PortalAdmin, link, run_url
from portal.core.previews import fingerprint


class RetentionForm(forms.ModelForm):
    """A slip in one number would remove years of jobs, so those months are named first."""

    confirmed = forms.BooleanField(
        label="Remove old months",
        required=False,
        widget=UnfoldBooleanSwitchWidget,
        help_text="Needed only if the period would remove months, which are named when you save.",
    )

    def clean(self) -> Any:
        entries = super().clean() or {}
        is_shorter = entries.get("months", 0) < (self.instance.months or math.inf)
        if self.errors or not (is_shorter or "site" in self.changed_data):
            return entries
        proposed = Retention(site=entries["site"], months=entries["months"])
        sentences = [str(month) for month in plan_retention(proposed).months]
        # The switch sends the fingerprint of the months beside it, so it confirms no others.
        shown = self.fields["confirmed"].widget.attrs["value"] = fingerprint(sentences)
        if sentences and self.data.get("confirmed") != shown:
            raise forms.ValidationError(
                [*sentences, 'Switch on "Remove old months" and save again to go ahead.']
            )
        return entries


class PrunePage(SentencesPage):
    route = "<int:pk>/prune/"
    title = confirm_label = "Remove old months now"
    permission_required = "accounting.change_retention"

    def plan(self, form: forms.Form) -> list[str]:
        return plan_retention(self.object).sentences

    def apply(self, form: forms.Form, preview: list[str]) -> HttpResponse:
        return redirect(run_url(prune.request(self.object)))


@admin.register(Retention)
class RetentionAdmin(PortalAdmin):
    form = RetentionForm
    list_display = ["site", "months"]
    list_filter = ["site"]
    search_fields = ["site__name"]
    readonly_fields = ["next_run"]
    pages = [PrunePage]
    actions_detail = ["to_prune"]

    to_prune = link(PrunePage, icon="auto_delete")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        may_edit = not obj or self.has_change_permission(request, obj)
        return [
            "site",
            "months",
            *(["confirmed"] if may_edit else []),
            *(["next_run"] if obj else []),
        ]

    @display(description="at the next run")
    def next_run(self, retention: Retention) -> str:
        stored = Retention.objects.get(pk=retention.pk)  # the form may have changed this one
        sentences = plan_retention(stored).sentences
        return format_html_join("", "<p>{}</p>", ((sentence,) for sentence in sentences))
