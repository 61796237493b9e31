"""Forgetting jobs, the record of what was forgotten, and reading that back."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpResponse
from django.shortcuts import redirect
from unfold.decorators import display

from accounting.admin.plans import PlanPage
from accounting.corrections.forgetting import ForgetPlan, plan_deletion, plan_forgetting
from accounting.corrections.scope import Scope
from accounting.ingest.dry_runs import ReadingPlan, plan_reading_back
from accounting.models import LogSource, Month
from accounting.models.corrections import MAY_FORGET, Forgetting
from accounting.tasks.corrections import request_forgetting, request_reading_back
from portal.core.admin import PreviewPage, ReadOnlyAdmin, StyledForm, link, run_url
from portal.core.models import Site


class MonthForm(StyledForm):
    month = forms.ModelChoiceField(Month.objects.none(), empty_label="All months", required=False)

    def __init__(self, site: Site, **options: Any) -> None:
        super().__init__(**options)
        self.fields["month"].queryset = site.months.filter(frozen=False)  # type: ignore[attr-defined]


class SiteForm(StyledForm):
    site = forms.ModelChoiceField(Site.objects.all(), empty_label=None)


class SourceField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return f"{obj.site}: {obj.name}"


class SourceForm(StyledForm):
    source = SourceField(
        LogSource.objects.select_related("site"), help_text="It may be another site's."
    )


class DeleteForm(StyledForm):
    jobs = forms.ChoiceField(
        label="Its jobs and CE records",
        choices=[
            ("", "Choose"),
            ("keep", "Keep them: they go on counting"),
            ("forget", "Forget them: they are removed, and no longer count"),
        ],
    )


class ForgettingPage(PreviewPage):
    confirm_label = "Forget"
    is_destructive = True
    permission_required = MAY_FORGET
    preview_template = "accounting/corrections/forget.html"

    def scope(self, form: Any) -> Scope:
        raise NotImplementedError

    def plan(self, form: Any) -> ForgetPlan:
        return plan_forgetting(self.scope(form))

    def apply(self, form: Any, preview: ForgetPlan) -> HttpResponse:
        return redirect(run_url(request_forgetting(self.scope(form))))


class ForgetPage(ForgettingPage):
    route = "<int:pk>/forget/"
    title = "Forget jobs"
    introduction = "The source's jobs and CE records are removed. You see what goes beforehand."
    form_class = MonthForm

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"site": self.object.site}

    def scope(self, form: MonthForm) -> Scope:
        month = form.cleaned_data["month"]
        return Scope(self.object.site, self.object, month and month.month)


class NoSourcePage(ForgettingPage):
    route = "no-source/"
    title = "Forget jobs with no source"
    introduction = (
        "These are the jobs and CE records of deleted sources, and CE records that an earlier "
        "version stored without their source."
    )
    form_class = SiteForm

    def scope(self, form: SiteForm) -> Scope:
        return Scope(form.cleaned_data["site"], None)


class DeletePage(ForgettingPage):
    """Stands in for the usual confirmation, for a source that has stored something."""

    title = "Delete a log source"
    introduction = "This source has stored jobs or CE records. Should they go too?"
    confirm_label = "Delete"
    form_class = DeleteForm

    def scope(self, form: DeleteForm) -> Scope:
        return Scope(self.object.site, self.object)

    def plan(self, form: DeleteForm) -> ForgetPlan:
        return plan_deletion(self.object, forget=form.cleaned_data["jobs"] == "forget")

    def apply(self, form: DeleteForm, preview: ForgetPlan) -> HttpResponse:
        if form.cleaned_data["jobs"] == "forget":
            return redirect(run_url(request_forgetting(self.scope(form), delete_source=True)))
        self.object.delete()
        messages.success(self.request, f'The source "{self.object}" was deleted. Its jobs stay.')
        return redirect("admin:accounting_logsource_changelist")


class ReadBackPage(PlanPage):
    route = "<int:pk>/read-back/"
    title = "Read forgotten jobs back"
    introduction = "The saved jobs and CE records are stored again, in the source that you choose."
    confirm_label = "Read back"
    is_destructive = False
    permission_required = "accounting.change_logsource"
    form_class = SourceForm

    def get_initial(self) -> dict[str, Any]:
        return {"source": self.object.source_id} | super().get_initial()

    def plan(self, form: SourceForm) -> ReadingPlan:
        return plan_reading_back(self.object, form.cleaned_data["source"])

    def apply(self, form: SourceForm, preview: ReadingPlan) -> HttpResponse:
        return redirect(run_url(request_reading_back(self.object, form.cleaned_data["source"])))


@admin.register(Forgetting)
class ForgettingAdmin(ReadOnlyAdmin):
    list_display = ["whose", "site", "period", "jobs", "ce_records", "finished_at", "read_back_at"]
    list_filter = ["site"]
    search_fields = ["source_name"]
    fields = [
        ("whose", "site"),
        ("period", "format"),
        ("jobs", "ce_records"),
        ("requested_at", "finished_at"),
        ("saved_to", "read_back_at"),
    ]
    pages = [NoSourcePage, ReadBackPage]
    actions_list = ["to_no_source"]
    actions_detail = actions_row = ["to_read_back"]

    to_no_source = link(NoSourcePage, icon="delete")
    to_read_back = link(ReadBackPage, "Read back", icon="undo")

    @display(description="source", ordering="source_name")
    def whose(self, forgetting: Forgetting) -> str:
        return forgetting.source_name or "No source"

    @display(description="month", ordering="month")
    def period(self, forgetting: Forgetting) -> str:
        return f"{forgetting.month:%Y-%m}" if forgetting.month else "All"

    def saved_to(self, forgetting: Forgetting) -> str:
        return str(forgetting.copy or "There is no copy.")
