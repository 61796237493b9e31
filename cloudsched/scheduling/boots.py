"""Booting: the intent is stored under the VM's name first, and only then is the cloud asked.

A name is asked for once. If the reply is lost, the VM counts as starting until a poll finds the
name, or until `UNSEEN_VM_LIFE` has passed without one doing so.
"""

import secrets
from functools import partial

from django.db import transaction
from django.utils import timezone

from cloudsched.clients.base import CloudClient
from cloudsched.domain.boot_volume import BootVolume
from cloudsched.domain.capacity import Capacity, tightest
from cloudsched.domain.catalogue import IMAGE, KEY_PAIR, NETWORK, resolve
from cloudsched.domain.demand import image_fault
from cloudsched.domain.orders import BootOrder, Declined
from cloudsched.domain.rules import names_in
from cloudsched.domain.snapshot import Flavor, Job, Metadata, VmState
from cloudsched.domain.survey import Survey
from cloudsched.domain.vm_states import ASKED_FOR, vm_name
from cloudsched.models import VM, Cloud, VMLife
from cloudsched.models.contextualising import Guest, files_for, host_id
from cloudsched.models.lives import lock_clouds
from cloudsched.scheduling import setbacks, user_data
from cloudsched.scheduling.domain.booting import MAX_BATCH, obstacle
from cloudsched.scheduling.domain.plan import Batch
from cloudsched.scheduling.errands import Deed, Errand, call_in_turn, noted
from portal.core.errors import Refusal

SHARED_WITH_VM = ("vmid", "name", "flavor", "target_alias", "keep_alive")


def new_life(cloud: Cloud, **values: object) -> VMLife:
    name = vm_name(cloud.group.name, cloud.name, host_id(), secrets.token_hex(5))
    return VMLife(cloud=cloud, name=name, vmid=ASKED_FOR + name, **values)


def boot_batch(batch: Batch) -> Errand | None:
    """Boot what the plan asks for, unless the cloud was just renamed, moved or switched off."""
    capacity, job, line = batch.capacity, batch.job, batch.as_line()
    clouds = Cloud.objects.filter(enabled=True, polled_at__isnull=False, group__is_scheduled=True)
    clouds = clouds.select_related("group")
    if not (
        cloud := clouds.filter(group__name=capacity.group.name, name=capacity.cloud.name).first()
    ):
        return None
    wishes = {"user": job.user, "target_alias": job.target_alias, "user_data": job.user_data}
    wishes |= {"image": job.image, "network": job.network, "job_kind": job.kind}
    lives = [
        new_life(cloud, origin=VMLife.Origin.PLAN, keep_alive=line["keep_alive"], **wishes)
        for _ in range(batch.vms)
    ]
    for life in lives:
        life.note(f"Jobs that ask for {job.size} are waiting: {job.count:,}. {batch.reason}")
    return _boot(cloud, capacity, batch.flavor, lives)


def flavor_with_room(
    survey: Survey, cloud: Cloud, name: str, count: int
) -> tuple[Capacity, Flavor]:
    """Refuse an operator's boot for whatever would stop the plan's, but for a lack of jobs."""
    group = survey.groups.get(cloud.group.name)
    capacity = (
        next((c for c in group.clouds if c.cloud.name == cloud.name), None) if group else None
    )
    if not (capacity and capacity.group.is_scheduled):
        raise Refusal(f'Turn on "boot and delete VMs" for the group {cloud.group} first.')
    if reason := capacity.cloud.closed or (capacity.group.is_silent and capacity.group.pool_fault):
        raise Refusal(reason)
    if not (flavor := next((f for f in capacity.allowed if capacity.is_named(f, name)), None)):
        raise Refusal(f"{cloud} has no flavor named {name}, or excludes it.")
    if verdict := obstacle(capacity, Job(), by_the_portal=True):
        raise Refusal(verdict.reason)
    if fault := image_fault(flavor, capacity.image(""), is_required=True):
        raise Refusal(f"{flavor.name} {fault}.")
    if (limit := tightest(capacity.limits, flavor)) and limit.slots(flavor) < count:
        raise Refusal(f"No room for {count} of {name}: {limit}.")
    return capacity, flavor


def boot_requested(survey: Survey) -> tuple[list[Deed], Errand | None]:
    """Boot the oldest batch that an operator has asked for, or give it up with the reason."""
    requested = VMLife.objects.filter(began_at=None, ended_at=None).order_by("pk")
    if not (first := requested.filter(cloud__group__name__in=survey.groups).first()):
        return [], None
    cloud = first.cloud
    lives = list(requested.filter(cloud=cloud, flavor=first.flavor)[:MAX_BATCH])
    try:
        capacity, flavor = flavor_with_room(survey, cloud, first.flavor, len(lives))
    except Refusal as refusal:
        return [give_up(life, f"It was not booted. {refusal}") for life in lives], None
    return [], _boot(cloud, capacity, flavor, lives)


def give_up(life: VMLife, reason: str) -> Deed:
    life.ended_at, life.has_failed = timezone.now(), True
    return noted(life, reason, succeeded=False)


def _boot(cloud: Cloud, capacity: Capacity, flavor: Flavor, lives: list[VMLife]) -> Errand:
    now, defaults = timezone.now(), capacity.defaults
    for life in lives:
        life.began_at, life.flavor = now, flavor.name
        life.image, life.network = life.image or defaults.image, life.network or defaults.network
        life.note(f"Asking {cloud} for one {flavor.name} with the image {life.image}.")
    facts = {
        "cloud": cloud,
        "state": VmState.STARTING.value,
        "cores": flavor.cores,
        "ram": flavor.ram,
    }
    with transaction.atomic():
        lock_clouds([cloud.pk])
        for life in lives:
            shared = {key: getattr(life, key) for key in SHARED_WITH_VM}
            life.vm = VM.objects.create(reported_at=now, **facts, **shared)
            if life.pk:  # an operator's, stored when it was asked for
                life.save_changes()
            else:
                life.save()
    named = names_in(lives[0].user_data)
    files = files_for(cloud, cloud.group.metadata_files.all(), named)
    calls = [partial(_ask, life, capacity, flavor, files) for life in lives]
    return call_in_turn(cloud, calls, partial(_store, cloud, [life.pk for life in lives]))


def _ask(
    life: VMLife, capacity: Capacity, flavor: Flavor, files: list[Metadata], client: CloudClient
) -> str:
    cloud, catalogue, defaults = life.cloud, capacity.cloud.catalogue, capacity.defaults
    guest = Guest(life.name, flavor, life.user, life.target_alias)
    try:
        volume = BootVolume.read(cloud.vm_boot_volume)
        order = BootOrder(
            name=life.name,
            owner=f"{cloud.group.name}--{cloud.name}--{host_id()}",
            flavor_id=flavor.id,
            image=resolve(catalogue, IMAGE, life.image),
            network=resolve(catalogue, NETWORK, life.network),
            keyname=resolve(catalogue, KEY_PAIR, defaults.keyname),
            security_groups=names_in(defaults.security_groups),
            volume_gb=volume.gb(flavor.cores),
            volume_type=volume.volume_type,
            spot_price=cloud.spot_price or 0,
            user_data=user_data.build(cloud, files, guest),
        )
    except Refusal as refusal:
        raise Declined(str(refusal)) from None
    return client.boot(order)


@transaction.atomic
def _store(cloud: Cloud, life_ids: list[int], replies: list[str | Refusal]) -> list[Deed]:
    lock_clouds([cloud.pk])
    lives = VMLife.objects.select_related("vm").in_bulk(life_ids)
    for life in lives.values():
        life.cloud = cloud
    # A poll may have listed a VM already, under a name that it could not match.
    listed = cloud.vms.filter(vmid__in=[reply for reply in replies if isinstance(reply, str)])
    if twins := list(listed.filter(life=None).order_by().values_list("pk", flat=True)):
        VM.objects.filter(pk__in=twins).delete()
    answered = [
        (lives[pk], reply) for pk, reply in zip(life_ids, replies, strict=False) if pk in lives
    ]
    deeds = [
        _failed(life, reply) if isinstance(reply, Refusal) else _accepted(life, reply)
        for life, reply in answered
    ]
    for life in (lives[pk] for pk in life_ids[len(replies) :] if pk in lives):
        _withdraw(life)
        give_up(
            life, "It was not asked for after all, since the boot before it failed or was slow."
        )
    return deeds


def _accepted(life: VMLife, vmid: str) -> Deed:
    if life.vm and life.vm.vmid != vmid:
        VM.objects.filter(pk=life.vm.pk).update(vmid=vmid)
    life.vmid = vmid
    return noted(life, f"Booted as {vmid}, with the flavor {life.flavor}.")


def _failed(life: VMLife, refusal: Refusal) -> Deed:
    setbacks.boot_failed(life, str(refusal))
    if isinstance(refusal, Declined):
        _withdraw(life)
        return give_up(life, f"The boot was refused. {refusal}")
    VM.objects.filter(life=life).update(reported_at=timezone.now())
    text = f"The boot's outcome is unknown, so polls will look for its name. {refusal}"
    return noted(life, text, succeeded=False)


def _withdraw(life: VMLife) -> None:
    VM.objects.filter(life=life).delete()
    life.vm = None
