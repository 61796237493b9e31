"""Reported summaries: their list, importing and removing them, and the comparison with ours."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpResponse
from django.shortcuts import redirect
from unfold.decorators import display

from accounting.admin.cells import unbroken
from accounting.admin.uploads import FilesField
from accounting.domain.periods import HOUR
from accounting.models import ReportedSummary
from accounting.reported import importing
from accounting.reported.comparing import compare
from accounting.reported.domain.comparison import failure
from accounting.reported.removal_plans import RemovalPlan, plan_removal
from portal.core.admin import AdminPage, PreviewPage, ReadOnlyAdmin, StyledForm, link
from portal.core.admin.layout import column
from portal.core.errors import Refusal
from portal.core.models import Site, visible_to
from portal.core.previews import fingerprint


class ImportForm(StyledForm):
    uploads = FilesField(
        label="Files",
        help_text="APEL summary messages, or a table under APEL's column names. "
        "Several files are read in the order of their names.",
    )

    def named_files(self) -> list[importing.NamedFile]:
        uploads = sorted(self.cleaned_data["uploads"], key=str)
        return [(upload.name, upload.open()) for upload in uploads]


class ImportPage(PreviewPage):
    route = "import/"
    title = "Import reported summaries"
    introduction = (
        "Summaries that APEL's client, ARC or KAPEL has published are compared with the portal's, "
        "and count in reports where the portal publishes nothing. They are never sent."
    )
    permission_required = "accounting.add_reportedsummary"
    form_class = ImportForm
    preview_template = "accounting/reported_import.html"
    confirm_label = "Import"

    def plan(self, form: ImportForm) -> list[importing.SiteImport]:
        return importing.import_summaries(form.named_files(), dry_run=True)

    def apply(self, form: ImportForm, preview: Any) -> HttpResponse:
        for site in importing.import_summaries(form.named_files()):
            counts = f"{site.added:,} added, {site.replaced:,} replaced"
            messages.success(self.request, f"Reported summaries of {site.name}: {counts}.")
        return redirect("admin:accounting_reportedsummary_compare")


class RemovalForm(StyledForm):
    site = forms.ModelChoiceField(Site.objects.all(), empty_label=None)
    month = forms.DateField(
        required=False,
        input_formats=["%Y-%m"],
        widget=forms.TextInput,
        help_text="YYYY-MM. Empty for every month.",
        error_messages={"invalid": "Write the month as YYYY-MM."},
    )
    ce = forms.CharField(
        label="CE", required=False, max_length=255, help_text="A host name. Empty for every CE."
    )


class RemovalPage(PreviewPage):
    route = "remove/"
    title = "Remove reported summaries"
    introduction = "They leave the portal's reports, and no longer keep its own jobs from APEL."
    permission_required = "accounting.delete_reportedsummary"
    form_class = RemovalForm
    preview_template = "accounting/reported_removal.html"
    confirm_label = "Remove"
    is_destructive = True

    def plan(self, form: RemovalForm) -> RemovalPlan:
        if not (plan := plan_removal(**form.cleaned_data)).months:
            raise Refusal("No reported summaries match, so there is nothing to remove.")
        return plan

    def apply(self, form: RemovalForm, preview: RemovalPlan) -> HttpResponse:
        removed = importing.remove_summaries(**form.cleaned_data, shown=fingerprint(preview.months))
        messages.success(self.request, f"Reported summaries removed: {removed:,}.")
        return redirect("admin:accounting_reportedsummary_changelist")


class ComparisonPage(AdminPage):
    route = "compare/"
    title = "Comparison with reported summaries"
    template_name = "accounting/reported_comparison.html"
    permission_required = "accounting.view_reportedsummary"
    rows_shown = 500

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        rows = compare(visible_to(self.request.user, Site.objects.all()))
        rows.sort(key=lambda row: (row.agrees, -row.first_day.toordinal()))
        return super().get_context_data(
            comparisons=rows[: self.rows_shown], total=len(rows), failure=failure(rows)
        )


@admin.register(ReportedSummary)
class ReportedSummaryAdmin(ReadOnlyAdmin):
    list_display = ["period", "ce", "vo", "processors", "job_count", "work_hours", "site"]
    list_filter = ["site", "ce", "benchmark_type"]
    search_fields = ["vo", "submit_host", "month"]
    ordering = ["-month", "ce", "vo", "id"]
    fields = [
        ("site", "period"),
        ("submit_host", "infrastructure"),
        ("vo", "processors"),
        ("benchmark", "work_hours"),
        ("jobs", "wall_seconds", "cpu_seconds"),
    ]
    pages = [ImportPage, RemovalPage, ComparisonPage]
    actions_list = ["to_import", "to_removal"]

    to_import = link(ImportPage, "Import", icon="upload")
    to_removal = link(RemovalPage, "Remove", icon="delete")
    job_count = column("jobs", "jobs", intcomma, ordering="jobs")

    @display(description="month", ordering="month")
    def period(self, summary: ReportedSummary) -> str:
        return unbroken(f"{summary.month:%Y-%m}")

    @display(description="normalised hours", ordering="work")
    def work_hours(self, summary: ReportedSummary) -> str | None:
        kind = summary.benchmark_type
        return unbroken(f"{summary.work / HOUR:,.1f} {kind}") if kind else None
