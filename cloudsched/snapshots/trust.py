"""Whether the stored data of a cloud or a pool can be acted on. Each answer is "" if it can."""

import math
from datetime import UTC, datetime

from cloudsched import models
from cloudsched.domain.snapshot import JobHold
from cloudsched.models.polls import stale_before

RESTORED = "Since a restore, nothing is booted, drained or deleted until an operator resumes."


def outage(cloud: models.Cloud, now: int) -> str:
    """Why a cloud's data cannot be trusted, or "". Nothing else decides this.

    A cloud is usable, and offers flavors, if it is enabled and has no outage.
    """
    if not cloud.is_polled:
        return ""
    if cloud.polled_at is None:
        return "The cloud has not been polled yet."
    if cloud.polled_at < stale_before(datetime.fromtimestamp(now, UTC)):
        return f"The cloud has had no good poll since {cloud.polled_at:%Y-%m-%d %H:%M} UTC."
    return ""


def why_no_boots(cloud: models.Cloud, poll: models.Poll | None, now: int) -> str:
    """Why the portal itself boots nothing on a cloud for now."""
    if cloud.group.restored_at:
        return RESTORED
    if not cloud.is_polled:
        return "The portal boots only on a cloud that it polls."
    if poll and poll.failures:
        return f"The cloud's last poll failed. {poll.error}"
    if not (poll and poll.succeeded_at):
        return "The cloud has not been polled yet."
    if cloud.paused_at:
        return "Boots are paused, since too many VMs in a row never joined the pool or got no job."
    if cloud.boot_retry_at and now < cloud.boot_retry_at.timestamp():
        until = f"{cloud.boot_retry_at:%H:%M:%S} UTC"
        return f"A boot failed, so the next waits until {until}. {cloud.boot_error}"
    return ""


def why_refused(hold: models.Hold, now: int) -> str:
    if now >= hold.until.timestamp():
        return ""
    return f"{hold.flavor} is set aside until {hold.until:%H:%M} UTC. {hold.reason}"


def job_hold(hold: models.Hold, now: int) -> JobHold:
    """Once the portal has given up, only further jobs of the kind get it to try again."""
    most: float
    if now < hold.until.timestamp():
        most, outcome = math.inf, f"None is booted for them before {hold.until:%H:%M} UTC."
    else:
        most, outcome = 0, "The portal is trying again."
    if is_final := hold.failures >= hold.GIVEN_UP_AFTER:
        most, outcome = max(most, hold.jobs), "No more are booted for them until you resume."
    return JobHold(hold.booted_at.timestamp(), most, is_final, f"{hold.reason} {outcome}")


def pool_fault(group: models.Group, poll: models.Poll | None, now: int) -> tuple[str, bool]:
    """Why a group's jobs may be out of date, and whether they are too old to count at all."""
    if not group.has_polled_pool or not (poll or group.is_scheduled):
        return "", False
    read_at = poll.succeeded_at if poll else None
    is_silent = read_at is None or read_at < stale_before(datetime.fromtimestamp(now, UTC))
    age = f"It was last read at {read_at:%Y-%m-%d %H:%M} UTC." if read_at else ""
    if poll and poll.failures:
        return f"The HTCondor pool is down. {poll.error} {age}".strip(), is_silent
    if read_at is None:
        return "The HTCondor pool has not been polled yet.", True
    return (f"The HTCondor pool's data is stale. {age}" if is_silent else ""), is_silent
