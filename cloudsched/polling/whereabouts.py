"""Whether a poll has read the place where the portal's VMs are. Only then is a missing one gone."""

from django.utils import timezone

from cloudsched.domain.readings import Listing, VmReading
from cloudsched.domain.vm_states import ASKED_FOR
from cloudsched.models import Cloud
from portal.core.errors import Refusal
from portal.core.text import counted


def confirm_place(cloud: Cloud, listing: Listing[VmReading]) -> None:
    """Take the cloud's settings as its VMs' place, or refuse the poll. The caller holds its row.

    A new login is of the same project if it lists any VM that the old one did.
    """
    if cloud.listed_place == cloud.place:
        return
    listed = listing.items | listing.ended
    ids = {*listed, *(ASKED_FOR + vm.name for vm in listed.values())}
    if cloud.listed_place and ids.isdisjoint(cloud.vms.values_list("vmid", flat=True)):
        _leave_behind(cloud)
    Cloud.objects.filter(pk=cloud.pk).update(listed_place=cloud.place)


def _leave_behind(cloud: Cloud) -> None:
    if vms := cloud.lives.managed().filter(deleted_at=None).count():
        raise Refusal(
            f"The portal has {counted(vms, 'VM')} here, and the new settings list none of them, so "
            "they seem to lead to another project. Put the earlier ones back, or take the VMs over."
        )
    for life in cloud.lives.filter(vm__isnull=False):
        life.vm, life.ended_at, life.is_busy = None, timezone.now(), False
        life.note(
            "The cloud was moved, so the portal has lost sight of it. It may still be running."
        )
        life.save()
    cloud.holds.all().delete()
