from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.options import IS_POPUP_VAR
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from unfold.decorators import action, display

from accounting.admin.cells import list_link
from accounting.admin.forgetting import DeletePage, ForgetPage
from accounting.admin.inventories import InventoryPage, summary_of
from accounting.admin.moving import MOVING_FIELDS, MovePage, SiteMovePage
from accounting.admin.source_preview import NewSourcePreview, SourcePreview
from accounting.admin.uploads import ReplacePage, UploadPage
from accounting.corrections.moving import is_settled
from accounting.corrections.scope import has_stored
from accounting.domain.log_formats import LOG_FORMATS
from accounting.inventory import keeping
from accounting.models import LogSource
from accounting.models.sources import log_folders
from accounting.sources.health import State, state_of, with_facts
from accounting.sources.shipper.installing import is_out_of_date
from accounting.sources.shipper.script import INVENTORY_COMMANDS
from accounting.tasks.ingest import read_logs
from portal.core.admin import PortalAdmin, button, link, run_url
from portal.core.admin.layout import anchor, fieldset

STATE_COLOURS = {
    State.OK: "success",
    State.READING: "info",
    **dict.fromkeys((State.INTERRUPTED, State.NO_JOBS, State.REJECTING), "warning"),
    **dict.fromkeys((State.ERROR, State.SILENT, State.HOST_SILENT), "danger"),
}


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
    search_fields = ["name", "paths"]
    readonly_fields = [
        "guide",
        "preview",
        "state",
        "last_read_at",
        "last_job_at",
        "last_error",
        "records",
        "rejected",
        "runs",
        "hosts",
        "nodes",
    ]
    conditional_fields = {"submit_host": "['htcondor', 'records'].includes(format)"}
    pages = [
        UploadPage,
        ReplacePage,
        InventoryPage,
        MovePage,
        SiteMovePage,
        ForgetPage,
        NewSourcePreview,
        SourcePreview,
    ]
    actions = ["read_selected"]
    actions_row = ["read_now", "connect_host", "to_upload"]
    actions_detail = [
        *actions_row,
        {
            "title": "Put right",
            "icon": "build",
            "items": ["to_move", "to_site", "to_forget", "discard_inventory"],
        },
    ]

    to_upload = link(UploadPage, icon="upload")
    to_forget = link(ForgetPage, icon="delete_history")
    to_move = link(MovePage, "Time zone or cluster", icon="move_up")
    to_site = link(SiteMovePage, icon="drive_file_move")

    def get_queryset(self, request: HttpRequest) -> QuerySet[LogSource]:
        return with_facts(super().get_queryset(request)).order_by("site_id", "name")

    def has_run_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("accounting.change_logsource")

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        may_edit = self.has_change_permission(request, obj) if obj else True
        what = ["format", "guide", "paths", "preview"] if may_edit else ["format", "paths"]
        settings = [("time_zone", "cluster"), "submit_host", ("enabled", "is_virtual")]
        reading = [
            ("state", "runs"),
            ("last_read_at", "last_job_at"),
            ("records", "rejected"),
            "hosts",
            "nodes",
            "last_error",
        ]
        return [
            fieldset(None, ("site", "name"), *what),
            fieldset("Settings", *settings),
            *([fieldset("Reading", *reading)] if obj else []),
        ]

    def formfield_for_choice_field(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        choices = [(name, each.long_title or each.title) for name, each in LOG_FORMATS.items()]
        return super().formfield_for_choice_field(
            db_field, request, **kwargs, choices=choices, label="Kind", help_text=""
        )

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """Leave out deleting many at once, since each source asks about its jobs."""
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)
        return actions

    def delete_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        source = self.get_object(request, object_id)
        if source and has_stored(source) and "post" not in request.POST:
            return DeletePage.as_view(model_admin=self)(request, pk=source.pk)
        return super().delete_view(request, object_id, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        """Hold back a time zone or cluster that would move jobs, until that has been previewed."""
        obj.held_back = {}
        is_asked = change and set(MOVING_FIELDS).intersection(form.changed_data)
        if is_asked and has_stored(obj) and not is_settled(obj):
            obj.held_back = {name: getattr(obj, name) for name in MOVING_FIELDS}
            obj.refresh_from_db(fields=MOVING_FIELDS)
        super().save_model(request, obj, form, change)

    def response_change(self, request: HttpRequest, obj: Any) -> Any:
        if not obj.held_back:
            return super().response_change(request, obj)
        messages.warning(
            request,
            "A new time zone or cluster moves jobs, so confirm it here. The rest is saved.",
        )
        page = "admin:accounting_logsource_move"
        return redirect(reverse(page, args=[obj.pk], query=obj.held_back))

    def response_add(self, request: HttpRequest, obj: Any, *args: Any, **kwargs: Any) -> Any:
        """Lead on to connecting a host, without which a source with no paths is of no use."""
        response = super().response_add(request, obj, *args, **kwargs)
        is_next = "_save" in request.POST and IS_POPUP_VAR not in request.POST and not obj.paths
        return redirect(self.url_of(obj)) if is_next else response

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if db_field.name == "paths":
            field.widget.attrs["rows"] = 3
            folders = ", ".join(map(str, log_folders()))
            field.help_text = format_html(
                "{} Folders that may be read: {}.", field.help_text, folders
            )
        return field

    @display(description="what to enter")
    def guide(self, source: LogSource) -> str:
        return render_to_string("accounting/source_guides.html", {"guides": LOG_FORMATS})

    def preview(self, source: LogSource) -> str:
        url = self.page_url("preview", source.pk) if source.pk else self.page_url("preview_new")
        return render_to_string("accounting/source_preview_button.html", {"url": url})

    @display(label=STATE_COLOURS)
    def state(self, source: LogSource) -> str:
        return state_of(source, timezone.now()).value

    @display(description="hosts that send logs")
    def hosts(self, source: LogSource) -> str:
        shippers = [(shipper, is_out_of_date(shipper)) for shipper in source.shippers.all()]
        return render_to_string("accounting/source_hosts.html", {"shippers": shippers})

    @display(description="inventory")
    def nodes(self, source: LogSource) -> str:
        upload = anchor(self.page_url("inventory", source.pk), "Upload an inventory")
        if (inventory := keeping.inventory_of(source)) is None:
            return format_html("None. A host can send that of Slurm or HTCondor. {}", upload)
        url = reverse("admin:crr_resource_propose", query={"site": source.site_id})
        proposal = anchor(url, "See the proposed CRR")
        return format_html("{} {}<br>{}", summary_of(inventory), proposal, upload)

    @display(description="records read")
    def records(self, source: Any) -> str:
        return list_link(f"{source.records_read:,}", "logfile", source__id__exact=source.pk)

    def rejected(self, source: Any) -> str:
        count = f"{source.records_rejected:,}"
        return list_link(count, "rejectedrecord", file__source__id__exact=source.pk)

    def runs(self, source: LogSource) -> str:
        query = {"task": read_logs.name, "subject_id": source.pk}
        url = reverse("admin:core_taskrun_changelist", query=query)
        return anchor(url, "Progress and past runs")

    @button(
        "Read now",
        question="What is new in this source's logs is read, and the summaries are updated.",
        permission="accounting.change_logsource",
        icon="play_arrow",
    )
    def read_now(self, request: HttpRequest, source: LogSource) -> str:
        return run_url(read_logs.request(source))

    @button(
        "Discard the inventory",
        question="The portal forgets its nodes, also those that are off. The CRR stays as it is, "
        "and a shipper sends a new inventory at its next run.",
        permission="accounting.change_logsource",
        icon="delete",
    )
    def discard_inventory(self, request: HttpRequest, source: LogSource) -> str:
        keeping.discard(source)
        return self.url_of(source)

    @action(description="Connect a host", permissions=["accounting.add_shipper"], icon="cable")
    def connect_host(self, request: HttpRequest, object_id: str) -> HttpResponse:
        if (source := self.get_object(request, object_id)) is None:
            raise Http404
        query = {"source": source.pk, "paths": "\n".join(LOG_FORMATS[source.format].paths)}
        if source.format in INVENTORY_COMMANDS:
            query["sends_inventory"] = "on"
        return redirect(reverse("admin:accounting_shipper_add", query=query))

    @action(description="Read the selected sources now", permissions=["run"])
    def read_selected(self, request: HttpRequest, sources: QuerySet[LogSource]) -> HttpResponse:
        for source in sources:
            read_logs.request(source)
        return redirect(reverse("admin:core_taskrun_changelist", query={"task": read_logs.name}))
