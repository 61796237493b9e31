from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from unfold.decorators import action, display

from accounting.admin.cells import list_link
from accounting.models import LogSource
from accounting.models.sources import log_folders
from accounting.services import uploads
from accounting.tasks.ingest import read_logs
from portal.core.admin.base import PortalAdmin
from portal.core.admin.buttons import button, link
from portal.core.admin.pages import AdminFormPage, StyledForm
from portal.core.admin.tasks import run_url

STATE_COLOURS = {"OK": "success", "reading": "info", "error": "danger"}


class UploadForm(StyledForm):
    file = forms.FileField(help_text=uploads.DESCRIPTION)


class UploadPage(AdminFormPage):
    name = "upload"
    route = "<int:pk>/upload/"
    title = "Upload a log"
    introduction = "A batch log or a CE log. A job that was read before is not counted again."
    submit_label = "Upload and read"
    permission_required = "accounting.upload_log"
    form_class = UploadForm

    def submit(self, form: UploadForm) -> HttpResponse:
        uploads.receive(self.object, form.cleaned_data["file"])
        return redirect(run_url(read_logs.request(self.object)))


@admin.register(LogSource)
class LogSourceAdmin(PortalAdmin):
    list_display = [
        "name",
        "site",
        "format",
        "enabled",
        "state",
        "last_job_at",
        "last_read_at",
        "records",
        "rejected",
    ]
    list_filter = ["site", "format", "enabled"]
    list_select_related = ["site"]
    search_fields = ["name", "paths"]
    readonly_fields = [
        "state",
        "last_read_at",
        "last_job_at",
        "last_error",
        "records",
        "rejected",
        "runs",
    ]
    fieldsets = [
        (
            None,
            {
                "fields": [
                    ("site", "name"),
                    "paths",
                    ("format", "time_zone"),
                    ("enabled", "is_virtual"),
                ]
            },
        ),
        (
            "Reading",
            {
                "fields": [
                    ("state", "runs"),
                    ("last_read_at", "last_job_at"),
                    ("records", "rejected"),
                    "last_error",
                ]
            },
        ),
    ]
    pages = [UploadPage]
    actions = ["read_selected"]
    actions_detail = actions_row = ["read_now", "to_upload"]

    to_upload = link(
        "Upload a log", page="upload", permission="accounting.upload_log", icon="upload"
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[LogSource]:
        sources = super().get_queryset(request)
        return sources.annotate(
            records_read=Sum("files__read", default=0),
            records_rejected=Sum("files__rejected", default=0),
        ).order_by("site_id", "name")

    def has_run_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("accounting.change_logsource")

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return super().get_fieldsets(request, obj)[: None if obj else 1]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if db_field.name == "paths":
            field.widget.attrs["rows"] = 3
            folders = ", ".join(map(str, log_folders()))
            field.help_text = format_html(
                "{} Folders that may be read: {}.", field.help_text, folders
            )
        return field

    @display(label=STATE_COLOURS)
    def state(self, source: LogSource) -> str:
        if source.last_error:
            return "error"
        return "reading" if source.unfinished else "OK" if source.last_read_at else "not read yet"

    @display(description="records read")
    def records(self, source: Any) -> str:
        return list_link(f"{source.records_read:,}", "logfile", source__id__exact=source.pk)

    def rejected(self, source: Any) -> str:
        count = f"{source.records_rejected:,}"
        return list_link(count, "rejectedrecord", file__source__id__exact=source.pk)

    def runs(self, source: LogSource) -> str:
        query = {"task": read_logs.name, "subject_id": source.pk}
        url = reverse("admin:core_taskrun_changelist", query=query)
        return format_html('<a class="portal-link" href="{}">Progress and past runs</a>', url)

    @button(
        "Read now",
        question="What is new in this source's logs is read, and the summaries are updated.",
        permission="accounting.change_logsource",
        icon="play_arrow",
    )
    def read_now(self, request: HttpRequest, source: LogSource) -> str:
        return run_url(read_logs.request(source))

    @action(description="Read the selected sources now", permissions=["run"])
    def read_selected(self, request: HttpRequest, sources: QuerySet[LogSource]) -> HttpResponse:
        for source in sources:
            read_logs.request(source)
        return redirect(reverse("admin:core_taskrun_changelist", query={"task": read_logs.name}))
