"""Can the portal reach the clouds and pools, and trust what they say?"""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from cloudsched.domain.survey import Survey
from cloudsched.domain.tokens import expiry_of
from cloudsched.models import Cloud, Group, Poll
from cloudsched.snapshots.loading import load_survey
from portal.console.checks import Found
from portal.console.checks.certificates import expiry
from portal.console.checks.scheduler import check_scheduling
from portal.console.domain.facts import Period
from portal.console.domain.observations import Fix, Observation, moment
from portal.console.domain.rules import Rule
from portal.core.errors import Refusal

SERIOUS_AFTER_FAILURES = 3  # one dropped connection should not wake anybody


def check_clouds(period: Period, now: datetime) -> Found:
    survey = load_survey()
    yield from _expiring_worker_certificates(now)
    yield from _expiring_tokens(now)
    yield from _failing_polls()
    yield from _doubtful_data()
    yield from _suspect_quotas(survey)
    yield from check_scheduling(survey, now)


def _expiring_worker_certificates(now: datetime) -> Found:
    from accounting.domain.signing import read_certificate  # X.509 is slow to import

    for group in Group.objects.all():
        with suppress(Refusal):  # a group need not have one, and it is handed on as it is
            expires_at = read_certificate(group.worker_cert.reveal()).not_valid_after_utc
            fix = Fix("Replace it", "cloudsched_group_change", group.pk)
            for seen in expiry(group.name, f"worker certificate of {group}", expires_at, fix, now):
                yield group, seen


def _expiring_tokens(now: datetime) -> Found:
    for group in Group.objects.all():
        fix = Fix("Replace it", "cloudsched_group_change", group.pk)
        for name, token in {"HTCondor": group.htcondor_token, "worker": group.worker_token}.items():
            with suppress(Refusal):  # one that cannot be decrypted fails the poll or the boot
                ends_at = expiry_of(token.reveal())
                for seen in expiry(group.name, f"{name} token of {group}", ends_at, fix, now):
                    way_out = "Make another with condor_token_create, and enter it."
                    yield (
                        group,
                        replace(seen, rule=Rule.TOKEN_EXPIRING, way_out=way_out, within=name),
                    )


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
        if poll.unread_schedds:
            seen = Observation(
                Rule.SCHEDD_UNREADABLE,
                poll.source.name,
                f"The {poll} has schedds that cannot be read: {', '.join(poll.unread_schedds)}.",
                " ".join(dict.fromkeys(poll.unread_schedds.values())),
                "Their jobs get no VM, and only VMs that take a drain are deleted. Let the portal "
                "read them, or name the group's own schedds.",
                Fix(f"Open {poll.group}", "cloudsched_group_change", poll.group_id),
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


def _suspect_quotas(survey: Survey) -> Found:
    for capacity in survey.clouds:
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
