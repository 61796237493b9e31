"""What the portal has done with the VMs that it booted or adopted, and the hours that they had."""

from datetime import datetime

from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from unfold.decorators import display

from cloudsched.models import VMHours, VMLife
from cloudsched.scheduling.hindrances import hindrance
from portal.core.admin import ReadOnlyAdmin
from portal.core.admin.layout import anchor, column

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
    lines = (
        (f"{datetime.fromisoformat(e['at']):%Y-%m-%d %H:%M:%S}", e["text"]) for e in life.events
    )
    told = format_html_join("", '<p><span class="text-subtle">{} UTC</span> {}</p>', lines)
    if held_up_by := hindrance(life):
        return format_html('{}<p class="text-important">It cannot go now. {}</p>', told, held_up_by)
    return told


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

    condition = column("state", "state", label=STATE_COLOURS)

    def life(self, life: VMLife) -> str:
        return story(life)

    def hours(self, life: VMLife) -> str:
        return f"{life.seconds / 3600:,.2f}, of which {life.busy_seconds / 3600:,.2f} ran jobs"

    @display(description="VM")
    def present_vm(self, life: VMLife) -> str:
        if not life.vm_id:
            return "The cloud does not list it."
        url = reverse("admin:cloudsched_vm_change", args=[life.vm_id])
        return anchor(url, "Retire it, or take it over")


@admin.register(VMHours)
class VMHoursAdmin(ReadOnlyAdmin):
    list_display = fields = ["month", "cloud", "all_hours", "job_hours", "share"]
    list_filter = ["month", "cloud__group", "cloud"]
    search_fields = ["cloud__name", "cloud__group__name"]

    all_hours = column("hours", "VM-hours", "{:,.2f}".format, ordering="seconds")
    job_hours = column("busy_hours", "of which ran jobs", "{:,.2f}".format, ordering="busy_seconds")
    share = column("busy_percent", "share", "{}%".format)
