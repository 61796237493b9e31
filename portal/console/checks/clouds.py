"""Can the portal reach the clouds and pools, and do the VMs that it boots come and go?"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import Count, Max, Q

from cloudsched.models import Cloud, Group, Poll, VMLife
from cloudsched.scheduling.setbacks import PAUSE_AFTER
from cloudsched.snapshots.loading import load_survey
from portal.console.checks import Found
from portal.console.checks.certificates import expiry
from portal.console.domain.facts import Period
from portal.console.domain.observations import Fix, Observation, moment
from portal.console.domain.rules import Rule
from portal.core.errors import Refusal
from portal.core.text import counted

SERIOUS_AFTER_FAILURES = 3  # one dropped connection should not wake anybody
SERIOUS_AFTER_FAILED_BOOTS = 3
FAILED_BOOT_MEMORY = timedelta(days=1)  # with no demand, no later boot shows that all is well
LEAVING_PATIENCE = timedelta(minutes=30)


def check_clouds(period: Period, now: datetime) -> Found:
    yield from _expiring_worker_certificates(now)
    yield from _failing_polls()
    yield from _doubtful_data()
    yield from _suspect_quotas()
    yield from _scheduling(now)


def _expiring_worker_certificates(now: datetime) -> Found:
    from accounting.domain.signing import read_certificate  # X.509 is slow to import

    for group in Group.objects.all():
        with suppress(Refusal):  # a group need not have one, and it is handed on as it is
            expires_at = read_certificate(group.worker_cert.reveal()).not_valid_after_utc
            fix = Fix("Replace it", "cloudsched_group_change", group.pk)
            for seen in expiry(group.name, f"worker certificate of {group}", expires_at, fix, now):
                yield group, seen


def _failing_polls() -> Found:
    for poll in Poll.objects.failing():
        source = poll.source
        age = f"Its data is from {moment(poll.succeeded_at)}." if poll.succeeded_at else ""
        seen = Observation(
            Rule.POLL_FAILING,
            source.name,
            f"Polling {'cloud' if poll.cloud else 'the'} {poll} fails.",
            f"{poll.error} {age}".strip(),
            "Check its address and credentials, then test the connection.",
            Fix(f"Open {source.name}", f"cloudsched_{source._meta.model_name}_change", source.pk),
            "cloud" if poll.cloud else "pool",
            is_mild=poll.failures < SERIOUS_AFTER_FAILURES,
        )
        yield poll.group, seen


def _doubtful_data() -> Found:
    for poll in Poll.objects.active().filter(failures=0):
        within = "cloud" if poll.cloud else "pool"
        fix = Fix("See the poll", "cloudsched_poll_change", poll.pk)
        if poll.is_stale and poll.succeeded_at:
            seen = Observation(
                Rule.POLL_STALE,
                poll.source.name,
                f"The data of {'cloud' if poll.cloud else 'the'} {poll} is stale.",
                f"It is from {moment(poll.succeeded_at)}, and no poll has finished since.",
                "Check that the poll queue has a worker, and that polling's schedule is on.",
                fix,
                within,
            )
            yield poll.group, seen
        if poll.set_aside:
            seen = Observation(
                Rule.POLL_SET_ASIDE,
                poll.source.name,
                f"Polls of {'cloud' if poll.cloud else 'the'} {poll} set some items aside.",
                "; ".join(poll.set_aside[:3]),
                "They do not count. Mend them where they come from.",
                fix,
                within,
            )
            yield poll.group, seen


def _suspect_quotas() -> Found:
    for capacity in load_survey().clouds:
        if not (limits := [limit.name for limit in capacity.limits if limit.is_suspect]):
            continue
        for cloud in Cloud.objects.filter(
            group__name=capacity.group.name, name=capacity.cloud.name
        ):
            seen = Observation(
                Rule.QUOTA_ZERO,
                cloud.name,
                f"Cloud {cloud} has a quota of 0, though VMs are running there.",
                f"Read as 0: {', '.join(limits)}. No VM is booted, and none retired for it.",
                "Nova gives 0 for an unregistered limit. Enter the true one as an override.",
                Fix(f"Open {cloud.name}", "cloudsched_cloud_change", cloud.pk),
            )
            yield cloud.group, seen


def _scheduling(now: datetime) -> Found:
    for cloud in Cloud.objects.filter(group__is_scheduled=True).select_related("group"):
        yield from ((cloud.group, seen) for seen in _boots(cloud, now))
    yield from _stuck_vms(now)
    yield from _unattended_vms()


def _boots(cloud: Cloud, now: datetime) -> Iterator[Observation]:
    fix = Fix(f"Open {cloud.name}", "cloudsched_cloud_change", cloud.pk)
    if cloud.paused_at:
        yield Observation(
            Rule.CLOUD_PAUSED,
            cloud.name,
            f"Cloud {cloud} is paused: {PAUSE_AFTER} VMs in a row never joined the pool.",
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


def _stuck_vms(now: datetime) -> Found:
    """Find marked VMs that are idle or failing and have not gone. A busy one may run for days."""
    long_ago = now - LEAVING_PATIENCE
    stuck = VMLife.objects.filter(cloud__group__is_scheduled=True, vm__isnull=False).filter(
        Q(is_busy=False, vm__has_slots=True) | Q(error__gt="") | Q(deleted_at__lt=long_ago),
        marked_at__lt=long_ago,
    )
    for row in stuck.order_by().values("cloud").annotate(vms=Count("pk"), why=Max("error")):
        cloud = Cloud.objects.get(pk=row["cloud"])
        seen = Observation(
            Rule.VMS_NOT_LEAVING,
            cloud.name,
            f"VMs on cloud {cloud} are marked to retire, but do not go.",
            f"{counted(row['vms'], 'VM')}, marked over 30 minutes ago. {row['why']}".strip(),
            "Each VM's life says what was tried. Draining needs a token with ADMINISTRATOR access.",
            _see_vms(cloud__id__exact=cloud.pk),
        )
        yield cloud.group, seen


def _unattended_vms() -> Found:
    ours = Q(clouds__lives__vm__isnull=False, clouds__lives__is_manual=False)
    for group in Group.objects.filter(ours, is_scheduled=False).annotate(
        vms=Count("clouds__lives")
    ):
        seen = Observation(
            Rule.VMS_UNATTENDED,
            group.name,
            f"Nothing will delete the portal's VMs of {group}, since the group is switched off.",
            f"It has {counted(group.vms, 'VM')}.",
            'Turn "boot and delete VMs" on again, or take the VMs over by hand.',
            _see_vms(cloud__group__id__exact=group.pk),
        )
        yield group, seen


def _see_vms(**query: int) -> Fix:
    return Fix("See the VMs", "cloudsched_vmlife_changelist", query=query)
