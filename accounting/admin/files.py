from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.decorators import action, display

from accounting.admin.cells import list_link
from accounting.admin.plans import PlanPage
from accounting.admin.uploads import REPLACE_HELP
from accounting.corrections.retry import reread, retry_rejected
from accounting.ingest.dry_runs import ReadingPlan, plan_rereading
from accounting.models import LogFile, RejectedRecord
from accounting.models.corrections import MAY_REPLACE
from accounting.tasks.ingest import read_logs, update_summaries
from portal.core.admin import DialogForm, ReadOnlyAdmin, button, run_url
from portal.core.admin.layout import code_block, column, fieldset


def host_name(host: str) -> str:
    return host or "(portal)"


class ReadAgainForm(DialogForm):
    replace = forms.BooleanField(
        label="Replace stored jobs", required=False, help_text=REPLACE_HELP
    )


class ReplacePage(PlanPage):
    route = "<int:pk>/replace/"
    title = "Read again, and replace stored jobs"
    confirm_label = "Replace"
    permission_required = MAY_REPLACE

    def plan(self, form: forms.Form) -> ReadingPlan:
        return plan_rereading(self.object, replace=True)

    def apply(self, form: forms.Form, preview: ReadingPlan) -> HttpResponse:
        reread(self.object, replace=True)
        return redirect(run_url(read_logs.request(self.object.source)))


@admin.register(LogFile)
class LogFileAdmin(ReadOnlyAdmin):
    list_display = [
        "name",
        "host",
        "source",
        "read",
        "stored",
        "duplicates",
        "skipped",
        "rejected_lines",
        "read_at",
    ]
    list_filter = ["source__site", "source", "is_ce_log"]
    search_fields = ["path"]
    ordering = ["-read_at"]
    fieldsets = [
        fieldset(
            None,
            "path",
            ("source", "is_ce_log"),
            ("read_at", "lines"),
            ("bytes_read", "bytes_waiting"),
            "rewound",
        ),
        fieldset(
            "Records", "read", ("stored", "duplicates"), ("skipped", "rejected_lines"), "frozen"
        ),
    ]
    pages = [ReplacePage]
    actions_detail = ["read_again"]

    name = column(str, "file", ordering="path")
    host = column("host", "host", host_name)

    def get_queryset(self, request: HttpRequest) -> QuerySet[LogFile]:
        return super().get_queryset(request).defer("context")

    @display(description="rejected", ordering="rejected")
    def rejected_lines(self, file: LogFile) -> str:
        return list_link(file.rejected, "rejectedrecord", file=file.pk) if file.rejected else "0"

    @button(
        "Read again",
        question="If the file is still there, it is read from its start, and its counts and "
        "rejected records are made anew. The jobs that it gave stay, and count once.",
        form=ReadAgainForm,
        permission="accounting.change_logsource",
        icon="replay",
    )
    def read_again(self, request: HttpRequest, file: LogFile, replace: bool = False) -> str:
        if replace:
            return self.page_url("replace", file.pk)
        reread(file)
        return run_url(read_logs.request(file.source))


@admin.register(RejectedRecord)
class RejectedRecordAdmin(ReadOnlyAdmin):
    personal_fields = ["reason", "text", "whole_text"]
    list_display = ["place", "host", "source", "reason", "rejected_at"]
    list_filter = ["file__source__site", "file__source"]
    list_select_related = ["file__source__site"]
    search_fields = ["file__path", "reason", "text"]
    fields = [("file", "line"), "rejected_at", "reason", "whole_text"]
    actions = ["retry_selected"]
    actions_detail = ["retry"]

    source = column("file.source.name", "source")
    host = column("file.host", "host", host_name)
    whole_text = column("text", "record", code_block)
    place = column(str, "place")

    def get_queryset(self, request: HttpRequest) -> QuerySet[RejectedRecord]:
        return super().get_queryset(request).defer("text", "file__context")

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("accounting.change_logsource")

    @button(
        "Retry",
        question="The record is read again, with its source's present format and time zone.",
        permission="accounting.change_logsource",
        icon="replay",
    )
    def retry(self, request: HttpRequest, record: RejectedRecord) -> str:
        self.retry_selected(request, RejectedRecord.objects.filter(pk=record.pk))
        return self.page_url("changelist")

    @action(description="Retry the selected records", permissions=["retry"])
    def retry_selected(self, request: HttpRequest, records: QuerySet[RejectedRecord]) -> None:
        tried = records.count()
        passed = retry_rejected(records, then=update_summaries.request)
        level = messages.SUCCESS if passed == tried else messages.WARNING
        messages.add_message(
            request, level, f"Read now: {passed}. Still rejected: {tried - passed}."
        )
