"""Giving a benchmark's jobs another level from some day on, while the earlier ones keep theirs."""

from collections.abc import Iterator
from copy import copy
from datetime import date

from accounting.domain.attribution import takes_over
from accounting.models import Benchmark
from portal.core.errors import Refusal

WHICH_JOBS = ("site_id", "submit_host", "nodes", "queue", "valid_until")


def successor(stored: Benchmark, edited: Benchmark, day: date) -> Benchmark:
    """Draft the benchmark with `edited`'s power that takes the place of `stored` from the day."""
    new = copy(edited)
    new.pk, new._state.adding, new.valid_from = None, True, day
    if fault := next(_faults(stored, new, day), None):
        raise Refusal(fault)
    return new


def _faults(stored: Benchmark, new: Benchmark, day: date) -> Iterator[str]:
    if any(getattr(stored, name) != getattr(new, name) for name in WHICH_JOBS):
        yield (
            "You have also changed which jobs it is for. Start again and leave those as they are, "
            "or add a new benchmark."
        )
    if day <= (stored.valid_from or date.min):
        yield f"{stored} starts on {stored.valid_from}, so give a later day."
    if day > (stored.valid_until or date.max):
        yield f"{stored} ends on {stored.valid_until}. For later jobs, add a new benchmark."
    others = list(stored.site.benchmarks.exclude(pk=stored.pk))
    renewed = {
        (each.submit_host, each.queue, each.nodes) for each in others if each.valid_from == day
    }
    for other in reversed(others):
        if not takes_over(new.period, other.period, stored.period):
            continue
        if other.nodes == stored.nodes:
            yield f"{other} has applied to these jobs since {other.valid_from}. Change that one."
        elif (other.submit_host, other.queue, other.nodes) not in renewed:
            yield (
                f"The nodes {other.nodes} would lose {other}, since the later start wins. First "
                f"add a benchmark for them that starts on {day}."
            )
