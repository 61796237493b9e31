"""A month's next publication as an operator reads it. It holds DNs, but no erased ones."""

from itertools import islice

from accounting.apel.domain.changes import RowChange, paired
from accounting.apel.names import Mask
from accounting.apel.standing import Standing
from accounting.models import Month

MAX_CHANGES = 200
MAX_MESSAGE_NUMBER = 1_000_000


class Preview:
    """What publishing would do now, with the exact text of the message of this number, from 1."""

    def __init__(self, month: Month, *, again: bool, message: int) -> None:
        self.standing = standing = Standing.of(month, again=again)
        totals = paired(standing.last.totals if standing.last else [], standing.target.totals)
        self.totals = sorted(totals, key=lambda total: total.after["VO"] or "")
        self.held_because = standing.conflict
        self.waits_because = " ".join(standing.unapproved)
        self.changed_summaries = len(standing.target.changes)
        mask = Mask(standing.month)
        self.changes = [
            RowChange(before and mask.row(before), mask.row(after))
            for before, after in standing.target.changes[:MAX_CHANGES]
        ]
        found = list(islice(standing.messages(), message - 1, message + 1))
        self.message = found[0]._replace(text=mask.text(found[0].text)) if found else None
        self.has_next_message = len(found) > 1
