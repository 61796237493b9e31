from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from unfold.decorators import display

from cloudsched.admin.clouds import say_changed
from cloudsched.admin.lives import STATE_COLOURS, story
from cloudsched.models import VM, VMLife
from cloudsched.scheduling import controls, orders
from portal.core.admin import ReadOnlyAdmin, button


@admin.register(VM)
class VMAdmin(ReadOnlyAdmin):
    list_display = ["vmid", "name", "cloud", "flavor", "condition", "since", "updater"]
    list_filter = ["state", "foreign", "cloud__group", "cloud"]
    search_fields = ["vmid", "name"]
    fields = [
        ("vmid", "name"),
        ("cloud", "flavor"),
        ("condition", "since"),
        ("status", "job_slots"),
        ("ran_job", "updater"),
        ("target_alias", "keep_alive"),
        ("cores", "ram"),
        ("reported_at", "fault"),
        "story",
    ]
    actions = ["retire_selected", "adopt_selected", "take_over", "hand_back"]
    actions_detail = ["retire", "kill", "adopt"]

    @display(description="life")
    def story(self, vm: VM) -> str:
        if hasattr(vm, "life"):
            return story(vm.life.events)
        return "The portal did not boot it, so it drains and deletes it only once it is adopted."

    @button(
        "Retire",
        question="The VM takes no new job, and is deleted once its jobs have ended.",
        permission="cloudsched.change_vm",
        icon="bedtime",
    )
    def retire(self, request: HttpRequest, vm: VM) -> None:
        say_changed(request, orders.retire([vm]), "VM")

    @button(
        "Kill",
        question="The next cycle deletes the VM. Any job that it is running is lost.",
        permission="cloudsched.delete_vm",
        icon="delete_forever",
    )
    def kill(self, request: HttpRequest, vm: VM) -> str:
        say_changed(request, orders.kill([vm]), "VM")
        return reverse("admin:cloudsched_vmlife_change", args=[VMLife.objects.get(vm=vm).pk])

    @button(
        "Adopt",
        question=(
            "The portal will treat this VM as one of its own workers: it is deleted once it is "
            "idle, or if it does not join the group's pool."
        ),
        permission="cloudsched.change_vm",
        icon="handshake",
    )
    def adopt(self, request: HttpRequest, vm: VM) -> None:
        say_changed(request, orders.adopt([vm]), "VM")

    @admin.action(description="Retire the selected VMs", permissions=["control"])
    def retire_selected(self, request: HttpRequest, vms: QuerySet[VM]) -> None:
        say_changed(request, orders.retire(vms), "VM")

    @admin.action(
        description="Adopt the selected VMs, to be deleted when idle", permissions=["control"]
    )
    def adopt_selected(self, request: HttpRequest, vms: QuerySet[VM]) -> None:
        say_changed(request, orders.adopt(vms), "VM")

    @display(description="state", ordering="state", label=STATE_COLOURS)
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
