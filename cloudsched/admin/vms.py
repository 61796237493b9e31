from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.decorators import display

from cloudsched.admin.clouds import say_changed
from cloudsched.models import VM
from cloudsched.services import controls
from portal.core.admin.base import ReadOnlyAdmin

_COLOURS = {
    "starting": "info",
    "unregistered": "info",
    "running": "success",
    "retiring": "warning",
    "manual": "primary",
    "error": "danger",
}


@admin.register(VM)
class VMAdmin(ReadOnlyAdmin):
    list_display = ["vmid", "name", "cloud", "flavor", "condition", "since", "updater"]
    list_filter = ["state", "foreign", "cloud__group", "cloud"]
    list_select_related = ["cloud__group"]
    search_fields = ["vmid", "name"]
    fields = [
        ("vmid", "name"),
        ("cloud", "flavor"),
        ("condition", "since"),
        ("status", "job_slots"),
        ("ran_job", "updater"),
        ("target_alias", "keep_alive"),
        ("cores", "ram"),
        "reported_at",
    ]
    actions = ["take_over", "hand_back"]

    @display(description="state", ordering="state", label=_COLOURS)
    def condition(self, vm: VM) -> str:
        return "foreign" if vm.foreign else vm.state

    def has_control_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("cloudsched.change_vm")

    @admin.action(description="Take the selected VMs over by hand", permissions=["control"])
    def take_over(self, request: HttpRequest, vms: QuerySet[VM]) -> None:
        say_changed(request, controls.take_over(vms), "VM")

    @admin.action(
        description="Hand the selected VMs back to the scheduler", permissions=["control"]
    )
    def hand_back(self, request: HttpRequest, vms: QuerySet[VM]) -> None:
        say_changed(request, controls.hand_back(vms), "VM")
