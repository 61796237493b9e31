"""When a VM that is marked to retire is drained, and when it is safe to delete it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from cloudsched.domain.vm_states import AD_LIFETIME

DRAIN_AGAIN = timedelta(seconds=1024)
MAX_DRAINS = 9
RETRY = timedelta(minutes=2)  # after a failed or lost call, or while the cloud still lists the VM
FRESH = timedelta(minutes=2)  # the oldest poll of the pool that a delete may rest on


@dataclass(frozen=True)
class Leaver:
    """What is known of a VM that is marked to retire."""

    marked_at: datetime
    is_killed: bool
    is_down: bool  # by its cloud's word
    has_registered: bool
    may_yet_join: bool  # it is still coming up, and jobs are waiting for it
    has_slots: bool
    may_have_unseen_jobs: bool  # a schedd cannot be read
    jobs: int
    drains: int
    drain_tried_at: datetime | None
    drained_at: datetime | None
    delete_tried_at: datetime | None

    def needs_drain(self, now: datetime) -> bool:
        if self.is_killed or not self.has_registered or not _is_due(self.drain_tried_at, now):
            return False
        if self.drained_at is None:
            return self.has_slots or not self.is_down
        is_long_ago = now - (self.drain_tried_at or self.drained_at) >= DRAIN_AGAIN
        return self.has_slots and self.drains < MAX_DRAINS and is_long_ago

    def why_delete(self, now: datetime, pool_read_at: datetime | None) -> str:
        """Why it is safe to delete the VM now, or "" if it is not.

        `pool_read_at` is when the pool's last poll began; None if that failed or there is none.
        """
        if not _is_due(self.delete_tried_at, now):
            return ""
        if self.is_killed:
            return "An operator killed it."
        if self.jobs:
            return ""
        if pool_read_at is None or now - pool_read_at > FRESH:
            return "The cloud lists it as down." if self.is_down else ""
        if self.has_slots:
            return ""
        if self.is_down:
            return "The cloud lists it as down, and it has no slots."
        return self._why_no_job_can_come(pool_read_at)

    def _why_no_job_can_come(self, pool_read_at: datetime) -> str:
        if self.drained_at:
            since, reason = self.drained_at, "It has been drained, and has no slots left."
        elif self.may_have_unseen_jobs:
            return ""
        elif self.has_registered:
            since, reason = self.marked_at + AD_LIFETIME, "It has left the pool."
        elif self.may_yet_join:  # it could take a job between the poll and the delete
            return ""
        else:
            since, reason = self.marked_at, "It never joined the pool."
        return reason if pool_read_at > since else ""


def _is_due(tried_at: datetime | None, now: datetime) -> bool:
    return tried_at is None or now - tried_at >= RETRY
