"""What the portal has done with the VMs that it booted or adopted, and the hours that they had."""

from datetime import datetime

from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from unfold.decorators import display

from cloudsched.models import VMHours, VMLife
from portal.core.admin.base import ReadOnlyAdmin

STATE_COLOURS = {
    "requested": "info",
    "starting": "info",
    "unregistered": "info",
    "running": "success",
    "retiring": "warning",
    "deleting": "warning",
    "manual": "primary",
    "error": "danger",
    "failed": "danger",
}


def story(life: VMLife) -> str:
    events = (
        (f"{datetime.fromisoformat(e['at']):%Y-%m-%d %H:%M:%S}", e["text"]) for e in life.events
    )
    return format_html_join("", '<p><span class="text-subtle">{} UTC</span> {}</p>', events)


@admin.register(VMLife)
class VMLifeAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "cloud", "flavor", "condition", "began_at", "ended_at"]
    list_filter = ["cloud__group", "cloud", "origin", "has_failed"]
    list_select_related = ["cloud__group", "vm"]
    search_fields = ["vmid", "name"]
    fields = [
        ("name", "vmid"),
        ("cloud", "flavor"),
        ("condition", "origin"),
        ("image", "network"),
        ("user", "target_alias"),
        ("hours", "present_vm"),
        "life",
    ]
    personal_fields = ["user"]

    @display(description="state", label=STATE_COLOURS)
    def condition(self, life: VMLife) -> str:
        return life.state

    @display(description="hours")
    def hours(self, life: VMLife) -> str:
        return f"{life.seconds / 3600:,.2f}, of which {life.busy_seconds / 3600:,.2f} ran jobs"

    @display(description="VM")
    def present_vm(self, life: VMLife) -> str:
        if not life.vm_id:
            return "The cloud does not list it."
        url = reverse("admin:cloudsched_vm_change", args=[life.vm_id])
        return format_html('<a class="portal-link" href="{}">Retire it, or take it over</a>', url)

    def life(self, life: VMLife) -> str:
        return story(life)


@admin.register(VMHours)
class VMHoursAdmin(ReadOnlyAdmin):
    list_display = fields = ["month", "cloud", "all_hours", "job_hours", "share"]
    list_filter = ["month", "cloud__group", "cloud"]
    list_select_related = ["cloud__group"]
    search_fields = ["cloud__name", "cloud__group__name"]

    @display(description="VM-hours", ordering="seconds")
    def all_hours(self, row: VMHours) -> str:
        return f"{row.hours:,.2f}"

    @display(description="of which ran jobs", ordering="busy_seconds")
    def job_hours(self, row: VMHours) -> str:
        return f"{row.busy_hours:,.2f}"

    @display(description="share")
    def share(self, row: VMHours) -> str:
        return f"{row.busy_percent}%"
