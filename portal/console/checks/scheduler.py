"""Do the VMs that the portal boots come, work and go?"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Count, Q

from cloudsched.domain.capacity import Capacity
from cloudsched.domain.demand import hold_on
from cloudsched.domain.survey import GroupSurvey, Survey
from cloudsched.models import VM, Cloud, Group, VMLife
from cloudsched.scheduling import restoring
from cloudsched.scheduling.hindrances import hindrance, why_unwatched
from cloudsched.scheduling.setbacks import PAUSE_AFTER
from portal.console.checks import Found
from portal.console.domain.observations import Fix, Observation, moment
from portal.console.domain.rules import Rule
from portal.core.text import counted

SERIOUS_AFTER_FAILED_BOOTS = 3
FAILED_BOOT_MEMORY = timedelta(days=1)  # with no demand, no later boot shows that all is well
LEAVING_PATIENCE = timedelta(minutes=30)


def check_scheduling(survey: Survey, now: datetime) -> Found:
    capacities = {(each.group.name, each.cloud.name): each for each in survey.clouds}
    for cloud in Cloud.objects.filter(group__is_scheduled=True).select_related("group"):
        found = list(_boots(cloud, now))
        if capacity := capacities.get((cloud.group.name, cloud.name)):
            found += _held_back(cloud, capacity, survey.groups[cloud.group.name])
        yield from ((cloud.group, seen) for seen in found)
    yield from _restored_groups()
    yield from _stuck_vms(now)
    yield from _unattended_vms()
    yield from _unclaimed_vms()


def _boots(cloud: Cloud, now: datetime) -> Iterator[Observation]:
    fix = _open(cloud)
    if cloud.paused_at:
        got_no_job = cloud.never_worked >= PAUSE_AFTER
        why = (
            "rounds of VMs in a row got no job"
            if got_no_job
            else "VMs in a row never joined the pool"
        )
        yield Observation(
            Rule.CLOUD_PAUSED,
            cloud.name,
            f"Cloud {cloud} is paused: {PAUSE_AFTER} {why}.",
            f"Nothing has been booted there since {moment(cloud.paused_at)}.",
            "Check the image, the network, the worker token and the user data. Then resume.",
            fix,
        )
    if cloud.boot_failed_at and now - cloud.boot_failed_at < FAILED_BOOT_MEMORY:
        yield Observation(
            Rule.BOOT_FAILING,
            cloud.name,
            f"Boots on cloud {cloud} fail.",
            f"The last failed at {moment(cloud.boot_failed_at)}. {cloud.boot_error}",
            "Mend the cause. The portal tries again by itself, or at once if you resume.",
            fix,
            is_mild=cloud.boot_failures < SERIOUS_AFTER_FAILED_BOOTS,
        )


def _held_back(cloud: Cloud, capacity: Capacity, group: GroupSurvey) -> Iterator[Observation]:
    if not capacity.cloud.closed and capacity.is_uncapped:
        yield Observation(
            Rule.CLOUD_UNCAPPED,
            cloud.name,
            f"Cloud {cloud} gets no VM, since nothing limits its cores.",
            "It has no cores control, no soft maximum and no quota of cores.",
            "Enter its cores control.",
            _open(cloud),
        )
    rows = group.waiting if capacity.cloud.job_holds else []
    if holds := [hold for row in rows if (hold := hold_on(capacity, row.job))]:
        yield Observation(
            Rule.VMS_GET_NO_JOB,
            cloud.name,
            f"VMs on cloud {cloud} get no job, though the jobs that they were booted for wait.",
            " ".join(dict.fromkeys(hold.reason for hold in holds)),
            "Ask condor_q -better-analyze why, and check that the schedds can reach the VMs. "
            "Then resume the cloud.",
            _open(cloud),
            is_mild=not any(hold.is_final for hold in holds),
        )


def _restored_groups() -> Found:
    for group in Group.objects.exclude(restored_at=None):
        seen = Observation(
            Rule.SCHEDULING_PAUSED,
            group.name,
            f"Since a restore, no VM of {group} is booted, drained or deleted.",
            " ".join(restoring.prospects(group).sentences()),
            "Take over the VMs that must stay, take back those that should go, and resume.",
            Fix("Take over, take back and resume", "cloudsched_group_resume", group.pk),
        )
        yield group, seen


def _stuck_vms(now: datetime) -> Found:
    """Find marked VMs that are idle or failing and have not gone. A busy one may run for days."""
    long_ago = now - LEAVING_PATIENCE
    marked = VMLife.objects.managed().filter(
        Q(is_busy=False) | Q(error__gt="") | Q(deleted_at__lt=long_ago) | Q(vm__has_slots=False),
        cloud__group__is_scheduled=True,
        cloud__group__restored_at=None,
        marked_at__lt=long_ago,
    )
    stuck = defaultdict(list)
    for life in marked.select_related("vm", "cloud__group"):
        is_lingering = (
            life.deleted_at < long_ago if life.deleted_at else life.vm and life.vm.has_slots
        )
        if (why := hindrance(life) or life.error) or is_lingering:
            stuck[life.cloud].append(why)
    for cloud, reasons in stuck.items():
        seen = Observation(
            Rule.VMS_NOT_LEAVING,
            cloud.name,
            f"VMs on cloud {cloud} are marked to retire, but do not go.",
            f"{counted(len(reasons), 'VM')}, marked over 30 minutes ago. {max(reasons)}".strip(),
            "Each VM's life says what was tried. Mend the cause, or kill the VMs.",
            _see_lives(cloud__id__exact=cloud.pk),
        )
        yield cloud.group, seen


def _unattended_vms() -> Found:
    ours = Q(lives__vm__isnull=False, lives__is_manual=False)
    unattended: dict[Group, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for cloud in Cloud.objects.filter(ours).annotate(left=Count("lives")).select_related("group"):
        if (
            why := why_unwatched(cloud)
            if cloud.group.is_scheduled
            else "The group is switched off."
        ):
            unattended[cloud.group][why] += cloud.left
    for group, counts in unattended.items():
        seen = Observation(
            Rule.VMS_UNATTENDED,
            group.name,
            f"Nothing will delete {counted(sum(counts.values()), 'VM')} of {group}.",
            " ".join(counts),
            "Turn that on again, or take the VMs over by hand.",
            _see_lives(cloud__group__id__exact=group.pk),
        )
        yield group, seen


def _unclaimed_vms() -> Found:
    strays = defaultdict(list)
    at_work = VM.objects.filter(cloud__group__is_scheduled=True, cloud__group__restored_at=None)
    for vm in restoring.strays(at_work):
        strays[vm.cloud].append(vm.name)
    for cloud, names in strays.items():
        seen = Observation(
            Rule.VMS_UNCLAIMED,
            cloud.name,
            f"Cloud {cloud} has VMs with the portal's names, of which it has no record.",
            f"Nothing will delete {', '.join(names)}.",
            "Adopt them, or take them over to keep them.",
            Fix("See the VMs", "cloudsched_vm_changelist", query={"cloud__id__exact": cloud.pk}),
        )
        yield cloud.group, seen


def _open(cloud: Cloud) -> Fix:
    return Fix(f"Open {cloud.name}", "cloudsched_cloud_change", cloud.pk)


def _see_lives(**query: int) -> Fix:
    return Fix("See the VMs", "cloudsched_vmlife_changelist", query=query)
