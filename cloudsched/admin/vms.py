from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from unfold.decorators import display

from cloudsched.admin.clouds import say_changed
from cloudsched.admin.lives import STATE_COLOURS, story
from cloudsched.domain.snapshot import VmState
from cloudsched.models import VM, VMLife
from cloudsched.scheduling import controls, orders
from cloudsched.scheduling.foresight import Retirements, condition
from cloudsched.scheduling.hindrances import hindrance
from portal.core.admin import ReadOnlyAdmin, button
from portal.core.consequences import Consequence
from portal.core.text import counted


class Risk(NamedTuple):
    """An action that can end in a VM's deletion. It names the VMs and asks first."""

    verb: str
    act: Callable[[Iterable[VM]], int]
    outcome: str

    def question(self, vm: VM) -> str:
        return f"{vm} is {condition(vm)}. {self.outcome}"


RETIRE = Risk(
    "Retire",
    orders.retire,
    "A retired VM takes no new job, and is deleted once its jobs have ended.",
)
KILL = Risk(
    "Kill", orders.kill, "The next cycle deletes it, and any job that it is running is lost."
)
ADOPT = Risk(
    "Adopt",
    orders.adopt,
    "An adopted VM is deleted once it is idle or if it does not join the group's pool, and at once "
    "if its cloud is over a ceiling.",
)
HAND_BACK = Risk(
    "Hand back", controls.hand_back, "A VM that is handed back is deleted once it is idle."
)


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
    actions_detail = ["retire", "kill", "adopt", "take_one_over", "hand_one_back"]

    @display(description="life")
    def story(self, vm: VM) -> str:
        if hasattr(vm, "life"):
            return story(vm.life)
        return "The portal did not boot it, so it drains and deletes it only once it is adopted."

    @display(description="state", ordering="state", label=STATE_COLOURS)
    def condition(self, vm: VM) -> str:
        return "foreign" if vm.foreign else vm.life.state if hasattr(vm, "life") else vm.state

    def get_queryset(self, request: HttpRequest) -> QuerySet[VM]:
        return super().get_queryset(request).select_related("life", "cloud__group")

    def get_actions_detail(self, request: HttpRequest, object_id: Any) -> list[Any]:
        vm = self.get_object(request, str(object_id))
        offered = _buttons_for(vm) if vm else ()
        buttons = super().get_actions_detail(request, object_id)
        return [each for each in buttons if each.method.__name__ in offered]

    def has_control_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("cloudsched.change_vm")

    @button("Retire", question=RETIRE.question, permission="cloudsched.change_vm", icon="bedtime")
    def retire(self, request: HttpRequest, vm: VM) -> None:
        _act(request, RETIRE, [vm])

    @button(
        "Kill", question=KILL.question, permission="cloudsched.delete_vm", icon="delete_forever"
    )
    def kill(self, request: HttpRequest, vm: VM) -> str:
        _act(request, KILL, [vm])
        return reverse("admin:cloudsched_vmlife_change", args=[vm.life.pk])

    @button("Adopt", question=ADOPT.question, permission="cloudsched.change_vm", icon="handshake")
    def adopt(self, request: HttpRequest, vm: VM) -> None:
        _act(request, ADOPT, [vm])

    @button(
        "Take over",
        question="The VM becomes manual, so that no plan touches it.",
        permission="cloudsched.change_vm",
        icon="front_hand",
    )
    def take_one_over(self, request: HttpRequest, vm: VM) -> None:
        self.take_over(request, [vm])

    @button(
        "Hand back", question=HAND_BACK.question, permission="cloudsched.change_vm", icon="undo"
    )
    def hand_one_back(self, request: HttpRequest, vm: VM) -> None:
        _act(request, HAND_BACK, [vm])

    @admin.action(description="Retire the selected VMs…", permissions=["control"])
    def retire_selected(self, request: HttpRequest, vms: QuerySet[VM]) -> HttpResponse | None:
        return self._ask_and_act(request, RETIRE, vms)

    @admin.action(description="Adopt the selected VMs…", permissions=["control"])
    def adopt_selected(self, request: HttpRequest, vms: QuerySet[VM]) -> HttpResponse | None:
        return self._ask_and_act(request, ADOPT, vms)

    @admin.action(description="Take the selected VMs over by hand", permissions=["control"])
    def take_over(self, request: HttpRequest, vms: Iterable[VM]) -> None:
        drained = [str(vm) for vm in vms if hasattr(vm, "life") and vm.life.drained_at]
        say_changed(request, controls.take_over(vms), "VM")
        if drained:
            messages.warning(request, f"HTCondor was told to stop on {', '.join(drained)} already.")

    @admin.action(description="Hand the selected VMs back…", permissions=["control"])
    def hand_back(self, request: HttpRequest, vms: QuerySet[VM]) -> HttpResponse | None:
        return self._ask_and_act(request, HAND_BACK, vms)

    def _ask_and_act(self, request: HttpRequest, risk: Risk, vms: QuerySet[VM]) -> Any:
        # Trying it first also brings any refusal before the question.
        at_once = Retirements().foresee(lambda: risk.act(vms.all()))
        names = {f"{vm.cloud}: {vm}": condition(vm) if vm.foreign else "" for vm in vms}
        said = [Consequence(f"{risk.verb} these VMs", names, risk.outcome)]
        said += at_once if risk is not RETIRE else []
        question = self.ask_first(request, risk.verb, counted(len(vms), "VM"), said)
        if not question:
            _act(request, risk, vms)
        return question


def _act(request: HttpRequest, risk: Risk, vms: Iterable[VM]) -> None:
    say_changed(request, risk.act(vms), "VM")
    lives = VMLife.objects.filter(vm__in=vms).select_related("vm", "cloud__group")
    for reason in sorted(set(filter(None, map(hindrance, lives)))):
        messages.warning(request, f"Nothing follows yet. {reason}")


def _buttons_for(vm: VM) -> set[str]:
    life, is_manual = getattr(vm, "life", None), vm.state == VmState.MANUAL
    applies = {
        "retire": life and not (is_manual or vm.updater),
        "kill": life and not life.is_killed,
        "adopt": not life and vm.status,
        "take_one_over": not (vm.foreign or is_manual),
        "hand_one_back": is_manual and not vm.foreign,
    }
    return set() if life and life.deleted_at else {name for name in applies if applies[name]}
