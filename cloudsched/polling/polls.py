"""A poll from start to end: which are due, reading in the background, and noting the outcome."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, as_completed, wait
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from cloudsched.domain.catalogue import image_ids
from cloudsched.domain.readings import CloudReading, PoolReading
from cloudsched.models import Cloud, Group, Poll
from cloudsched.models.groups import groups_named
from cloudsched.polling.connections import read_cloud, read_pool
from cloudsched.polling.domain.timetable import (
    CLOUD_INTERVALS,
    POOL_INTERVALS,
    due_times,
    retry_after,
)
from cloudsched.polling.readings import store_cloud_reading, store_pool_reading
from portal.core.actor import current_user
from portal.core.background import Later
from portal.core.errors import Refusal
from portal.core.text import storable
from portal.core.threads import in_thread

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 1  # the longest that a poll waits for its reply in a worker's slot
KEPT_FAULTS = 50  # for each part of a reply

Reading = CloudReading | PoolReading


@dataclass(frozen=True)
class Outcome:
    poll: Poll
    succeeded: bool
    message: str

    def __str__(self) -> str:
        return f"{self.poll}: {self.message}"


@dataclass(frozen=True)
class Attempt:
    """A query that is under way, for one cloud or for the groups that share a pool."""

    polls: list[Poll]
    reply: Future[Sequence[Reading]]

    def finish(self) -> list[Outcome]:
        """Wait for the reply, which has a deadline, and store it or the reason that it failed."""
        try:
            readings = self.reply.result()
        except Refusal as refusal:
            return [_fail(poll, storable(str(refusal))) for poll in self.polls]
        return [_store(*pair) for pair in zip(self.polls, readings, strict=True)]


def _not_due() -> QuerySet[Poll]:
    """Give the polls that are not due, less any that a fast clock has put off for too long."""
    now = timezone.now()
    longest_wait = timedelta(seconds=settings.POLL_DEADLINE_SECONDS, hours=1)
    return Poll.objects.filter(due_at__gt=now, due_at__lt=now + longest_wait)


def due_clouds() -> QuerySet[Cloud]:
    polled = Cloud.objects.filter(is_polled=True).select_related("group")
    return polled.exclude(pk__in=_not_due().exclude(cloud=None).values("cloud"))


def due_pools() -> QuerySet[Group]:
    """One group for each pool that is due. Its poll serves the others on that pool too."""
    not_due = _not_due().filter(cloud=None).values("group")
    due = Group.objects.filter(Group.HAS_POLLED_POOL).exclude(pk__in=not_due)
    return Group.objects.filter(pk__in={group.pool_address: group.pk for group in due}.values())


def require_polled(source: Cloud | Group) -> None:
    if not source.is_polled:
        raise Refusal(f"Polling is turned off for {source}. Turn it on first.")
    if isinstance(source, Group) and not source.pool_address:
        raise Refusal(f"{source} has no HTCondor host to poll.")


def poll_briefly(source: Cloud | Group) -> str | Later:
    """Poll from a worker. A slow reply is awaited in a thread, so it holds up no other poll."""
    require_polled(source)
    is_by_hand = current_user() is not None
    attempt = _start(source, everything=is_by_hand)

    def finish() -> str:
        outcome = attempt.finish()[0]
        if not outcome.succeeded:
            raise Refusal(outcome.message)
        return outcome.message

    likely_to_hang = attempt.polls[0].failures and not is_by_hand
    is_done = wait([attempt.reply], 0 if likely_to_hang else PATIENCE_SECONDS).done
    return finish() if is_done else Later(finish)


def poll_all(group_name: str | None = None) -> Iterator[Outcome]:
    """Read everything from all polled clouds and pools at once, whether it is due or not."""
    groups = groups_named(group_name)
    clouds = Cloud.objects.filter(is_polled=True, group__in=groups).select_related("group")
    cloud_attempts = [_start(cloud, everything=True) for cloud in clouds]
    pool_attempts: list[Attempt] = []
    for group in groups.filter(Group.HAS_POLLED_POOL):
        if not any(poll.group == group for attempt in pool_attempts for poll in attempt.polls):
            pool_attempts.append(_start(group, everything=True))
    # Clouds first, so that a new VM is there for its slots to be matched with.
    for attempts in (cloud_attempts, pool_attempts):
        by_reply = {attempt.reply: attempt for attempt in attempts}
        for reply in as_completed(by_reply):
            yield from by_reply[reply].finish()


def _start(source: Cloud | Group, *, everything: bool) -> Attempt:
    seconds = settings.POLL_DEADLINE_SECONDS
    if isinstance(source, Group):
        groups = [source, *_pool_mates(source)]
        polls = [_claim(group, None) for group in groups]
        return Attempt(polls, in_thread(lambda: read_pool(groups, seconds)))
    poll = _claim(source.group, source)
    times = due_times(_intervals(poll), poll.read_at)
    due = [part for part, time in times.items() if time <= timezone.now().timestamp()]
    parts = list(times) if everything or not due else due
    images = _images_in_use(source) if "catalogue" in parts else []
    return Attempt([poll], in_thread(lambda: [read_cloud(source, parts, seconds, images)]))


def _images_in_use(cloud: Cloud) -> list[str]:
    of_jobs = cloud.group.job_rows.order_by().values_list("image", flat=True).distinct()
    return image_ids([cloud.default_image or cloud.group.default_image]) + image_ids(of_jobs)


def _pool_mates(group: Group) -> Iterator[Group]:
    for other in Group.objects.filter(Group.HAS_POLLED_POOL).exclude(pk=group.pk):
        # A token that cannot be decrypted is for that group's own poll to report.
        with suppress(Refusal):
            if other.pool_address == group.pool_address and _access(other) == _access(group):
                yield other


def _access(group: Group) -> tuple[str, str]:
    return group.htcondor_token.reveal(), group.htcondor_schedds


def _claim(group: Group, cloud: Cloud | None) -> Poll:
    """Note that a poll has begun. If this process dies, it is due again after its deadline."""
    now = timezone.now()
    lease = {
        "started_at": now,
        "due_at": now + timedelta(seconds=settings.POLL_DEADLINE_SECONDS + 5),
    }
    return Poll.objects.update_or_create(lease, group=group, cloud=cloud)[0]


def _intervals(poll: Poll) -> dict[str, int]:
    return CLOUD_INTERVALS.get(poll.cloud.cloud_type, {}) if poll.cloud else POOL_INTERVALS


def _unless_overtaken(poll: Poll) -> QuerySet[Poll]:
    return Poll.objects.filter(pk=poll.pk, started_at=poll.started_at)


def _fail(poll: Poll, error: str) -> Outcome:
    poll.failures += 1
    due_at = timezone.now() + timedelta(seconds=retry_after(poll.failures))
    _unless_overtaken(poll).update(error=error, failures=poll.failures, due_at=due_at)
    return Outcome(poll, False, error)


def _store(poll: Poll, reading: Reading) -> Outcome:
    try:
        return _succeed(poll, reading)
    except Refusal as refusal:
        return _fail(poll, str(refusal))


def _kept_on_poll(reading: Reading) -> dict[str, object]:
    if isinstance(reading, PoolReading):
        unread = islice(reading.unread_schedds.items(), KEPT_FAULTS)
        return {"unread_schedds": {storable(name): storable(why) for name, why in unread}}
    if not (listed := reading.catalogue):
        return {}
    images = {key: image._asdict() for key, image in listed.images.items() if any(image)}
    return {"catalogue": listed.names, "unlisted": listed.unlisted, "images": images}


@transaction.atomic
def _succeed(poll: Poll, reading: Reading) -> Outcome:
    began = poll.started_at
    for part, faults in reading.faults.items():
        poll.read_at[part] = began.timestamp()
        poll.faults[part] = [storable(fault) for fault in faults[:KEPT_FAULTS]]
        if len(faults) > KEPT_FAULTS:
            poll.faults[part].append(f"{len(faults) - KEPT_FAULTS:,} more {part} are not shown.")
    due = min(due_times(_intervals(poll), poll.read_at).values(), default=0)
    is_current = (
        _unless_overtaken(poll)
        .filter(pk__in=Poll.objects.active())
        .update(
            succeeded_at=began,
            due_at=datetime.fromtimestamp(due, UTC),
            failures=0,
            error="",
            read_at=poll.read_at,
            faults=poll.faults,
            **_kept_on_poll(reading),
        )
    )
    if not is_current:
        return Outcome(poll, True, "Not stored: a later poll has begun, or polling is now off.")
    if isinstance(reading, PoolReading):
        store_pool_reading(poll.group, reading)
    elif poll.cloud:
        store_cloud_reading(poll.cloud, reading, began)
    return Outcome(poll, True, f"Read {reading}.")
