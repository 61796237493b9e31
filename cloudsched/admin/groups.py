from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, ManyToManyField, OuterRef, QuerySet, Subquery, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.decorators import display
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from cloudsched.admin.deleting import OwnerOfVms
from cloudsched.admin.forms import AliasForm, GroupForm, MetadataFileForm, SnapshotForm
from cloudsched.admin.overview import OverviewPage, WhyPage
from cloudsched.admin.polls import PollButtons
from cloudsched.admin.resuming import ResumePage
from cloudsched.admin.tables import TABLE_PAGES
from cloudsched.domain.snapshot import JobState
from cloudsched.models import Alias, Group, JobRow, MetadataFile
from cloudsched.models.groups import JOIN_FILE
from cloudsched.scheduling import orders
from cloudsched.snapshots.importing import import_snapshot
from portal.core.admin import AdminFormPage, PortalAdmin, button, link
from portal.core.admin.layout import anchor, column, fieldset

DEFAULT_FIELDS = [
    ("default_flavor", "default_image"),
    ("default_network", "default_security_groups"),
    ("default_keyname", "default_keep_alive"),
]


class ImportPage(AdminFormPage):
    route = "import/"
    title = "Import a snapshot"
    introduction = (
        "Each group in the file becomes what the file says, and is no longer polled. "
        "Other groups are left alone. A file with a fault stores nothing."
    )
    submit_label = "Import"
    permission_required = "cloudsched.import_snapshot"
    form_class = SnapshotForm

    def submit(self, form: SnapshotForm) -> HttpResponse:
        file = form.cleaned_data["file"]
        result = import_snapshot(file, file.name)
        messages.success(self.request, str(result))
        for warning in result.warnings:
            messages.warning(self.request, warning)
        return redirect("admin:cloudsched_group_changelist")


def stop_and_say(request: HttpRequest) -> None:
    if groups := orders.stop_all():
        names = ", ".join(group.name for group in groups)
        messages.success(request, f"Stopped: {names}. Calls under way finish, and the VMs run on.")
    else:
        messages.info(request, "No group was scheduled.")


class StopPage(AdminFormPage):
    """The button on the plan's page and on each group's posts here."""

    route = "stop/"
    title = submit_label = "Stop all groups"
    introduction = "The portal boots, drains and deletes nothing more. Its VMs run on."
    permission_required = "cloudsched.change_group"

    def submit(self, form: Any) -> HttpResponse:
        stop_and_say(self.request)
        return redirect("admin:cloudsched_group_changelist")


@admin.register(Group)
class GroupAdmin(OwnerOfVms, PollButtons):
    form = GroupForm
    list_display = [
        "name",
        "capacity",
        "cloud_count",
        "idle_jobs",
        "htcondor_fqdn",
        "jobs_from",
        "scheduler",
    ]
    list_filter = ["is_polled", "is_scheduled"]
    search_fields = ["name", "htcondor_fqdn"]
    fieldsets = [
        fieldset(None, "name", "is_scheduled"),
        fieldset(
            "HTCondor",
            ("is_polled", "polling"),
            ("htcondor_fqdn", "htcondor_container_hostname"),
            ("htcondor_token", "worker_token"),
            "htcondor_schedds",
            ("submitters", "htcondor_other_submitters"),
            ("worker_cert", "worker_key"),
        ),
        fieldset("Defaults for new VMs", *DEFAULT_FIELDS),
    ]
    pages = [ImportPage, OverviewPage, WhyPage, StopPage, ResumePage, *TABLE_PAGES]
    actions_list = ["to_import", "stop_all"]
    actions_detail = ["to_overview", *PollButtons.actions_detail, "add_join_file"]

    to_import = link(ImportPage, icon="upload")
    to_overview = link(OverviewPage, permission="view", icon="bar_chart")

    cloud_count = column("cloud_count", "clouds", ordering="cloud_count")

    @button(
        "Stop all groups",
        question=StopPage.introduction,
        permission=StopPage.permission_required,
        icon="stop_circle",
    )
    def stop_all(self, request: HttpRequest) -> None:
        stop_and_say(request)

    @button(
        "Add the join file",
        question=f"The metadata file {JOIN_FILE} joins new VMs to this group's pool.",
        permission="cloudsched.add_metadatafile",
        icon="note_add",
    )
    def add_join_file(self, request: HttpRequest, group: Group) -> None:
        if group.add_join_file():
            messages.success(request, f"Added {JOIN_FILE}.")
        else:
            messages.info(request, f"{group} has {JOIN_FILE} already. It was left as it is.")

    def save_model(self, request: HttpRequest, obj: Group, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not change:
            obj.add_join_file()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Group]:
        idle = JobRow.objects.filter(group=OuterRef("pk"), state=JobState.IDLE).values("group")
        idle_jobs = Subquery(idle.annotate(jobs=Sum("count")).values("jobs"))
        groups = super().get_queryset(request).order_by("name")
        return groups.annotate(cloud_count=Count("clouds"), idle_jobs=idle_jobs)

    @display(description="overview")
    def capacity(self, group: Group) -> str:
        return anchor(self.page_url("overview", group.pk), "Capacity and waiting jobs")

    @display(description="jobs from", ordering="is_polled")
    def jobs_from(self, group: Group) -> str:
        return "polls" if group.is_polled else "a snapshot"

    @display(
        description="boots VMs", ordering="is_scheduled", label={"on": "info", "paused": "danger"}
    )
    def scheduler(self, group: Group) -> str:
        if not group.is_scheduled:
            return "off"
        return "paused" if group.restored_at else "on"

    @display(description="idle jobs", ordering="idle_jobs")
    def idle_jobs(self, group: Any) -> str:
        return f"{group.idle_jobs or 0:,}"


@admin.register(Alias)
class AliasAdmin(PortalAdmin):
    form = AliasForm
    list_display = ["name", "group", "cloud_names"]
    list_filter = ["group"]
    search_fields = ["name"]
    fields = ["group", "name", "clouds"]
    formfield_overrides = {ManyToManyField: {"widget": UnfoldAdminCheckboxSelectMultipleWidget}}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Alias]:
        return super().get_queryset(request).prefetch_related("clouds")

    @display(description="clouds")
    def cloud_names(self, alias: Alias) -> str:
        return ", ".join(cloud.name for cloud in alias.clouds.all())


@admin.register(MetadataFile)
class MetadataFileAdmin(PortalAdmin):
    form = MetadataFileForm
    list_display = ["name", "group", "cloud", "priority", "mime_type", "enabled"]
    list_filter = ["group", "enabled", "mime_type"]
    list_select_related = ["group", "cloud__group"]
    search_fields = ["name"]
    fields = [("group", "cloud"), ("name", "mime_type"), "priority", "enabled", "content"]
