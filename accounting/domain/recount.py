"""Telling whether the jobs that a month was frozen with are back, for each day and CE."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import NamedTuple

from accounting.domain.attribution import LOCAL_SUBMIT_HOST, machine_of
from accounting.domain.periods import HOUR
from portal.core.text import counted


@dataclass(frozen=True)
class Amount:
    jobs: int = 0
    core_seconds: int = 0

    def __bool__(self) -> bool:
        return bool(self.jobs or self.core_seconds)

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.jobs + other.jobs, self.core_seconds + other.core_seconds)

    def __str__(self) -> str:
        return f"{counted(self.jobs, 'job')} and {self.core_time}"

    def beyond(self, other: "Amount") -> "Amount":
        """Give what this has more of, figure by figure."""
        return Amount(
            max(self.jobs - other.jobs, 0), max(self.core_seconds - other.core_seconds, 0)
        )

    @property
    def core_time(self) -> str:
        """In seconds below an hour, so that a small shortfall does not read as none."""
        if 0 < self.core_seconds < HOUR:
            return counted(self.core_seconds, "core-second")
        return f"{self.core_seconds / HOUR:,.1f} core-hours"


def total(amounts: Iterable[Amount]) -> Amount:
    return sum(amounts, Amount())


class DayRecount:
    """One day's jobs by CE, as they were frozen and as they are stored now."""

    def __init__(self) -> None:
        self.frozen: defaultdict[str, Amount] = defaultdict(Amount)
        self.stored: defaultdict[str, Amount] = defaultdict(Amount)
        self._joined: defaultdict[str, int] = defaultdict(int)

    def add_frozen(self, submit_host: str, amount: Amount) -> None:
        self.frozen[machine_of(submit_host)] += amount

    def add_stored(self, submit_host: str, amount: Amount, *, by_ce_records: bool) -> None:
        self.stored[machine_of(submit_host)] += amount
        self._joined[machine_of(submit_host)] += amount.jobs if by_ce_records else 0

    @property
    def turned_grid(self) -> int:
        """The number of local jobs that are back as grid jobs, because their CE records came late.

        Late grid jobs must not pass for those. So the day's totals must be exactly the frozen ones,
        and CE records must account for all that the CEs have gained.
        """
        if total(self.frozen.values()) != total(self.stored.values()):
            return 0
        lost = _beyond(self.frozen, self.stored).get(LOCAL_SUBMIT_HOST, Amount()).jobs
        gains = _beyond(self.stored, self.frozen).items()
        return lost if all(gain.jobs <= self._joined[ce] for ce, gain in gains) else 0

    @property
    def missing(self) -> dict[str, Amount]:
        short = _beyond(self.frozen, self.stored)
        if self.turned_grid:
            del short[LOCAL_SUBMIT_HOST]
        return short

    @property
    def late_jobs(self) -> dict[str, int]:
        """The least number of each CE's stored jobs that the day was not frozen with.

        Local jobs are not late for as long as they may be grid jobs that await their CE records.
        """
        if self.turned_grid:
            return {}
        late = {ce: gain.jobs for ce, gain in _beyond(self.stored, self.frozen).items()}
        if LOCAL_SUBMIT_HOST in late:
            late[LOCAL_SUBMIT_HOST] -= total(self.missing.values()).jobs
        return {ce: jobs for ce, jobs in late.items() if jobs > 0}

    @property
    def ces_as_frozen(self) -> list[str]:
        """Those whose stored jobs the figures show to be frozen ones, and no others."""
        if total(self.frozen.values()) == total(self.stored.values()) and not self.late_jobs:
            return list(self.stored)  # though CE records may have come or gone
        return [ce for ce, amount in self.stored.items() if amount == self.frozen.get(ce)]


def _beyond(these: dict[str, Amount], those: dict[str, Amount]) -> dict[str, Amount]:
    more = {ce: amount.beyond(those.get(ce, Amount())) for ce, amount in these.items()}
    return {ce: amount for ce, amount in more.items() if amount}


class CeRecount(NamedTuple):
    ce: str
    frozen: Amount
    stored: Amount
    missing: Amount
    short_days: list[date]

    @property
    def name(self) -> str:
        return "Local jobs" if self.ce == LOCAL_SUBMIT_HOST else self.ce or "Jobs with no CE"

    @property
    def back(self) -> Amount:
        return self.frozen.beyond(self.missing)

    @property
    def days(self) -> str:
        """Name the short days, such as "1-3, 9 March"."""
        if not self.short_days:
            return ""
        runs = groupby(enumerate(self.short_days), lambda pair: pair[1].day - pair[0])
        spans = ([day.day for _, day in run] for _, run in runs)
        numbers = (f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)
        return f"{', '.join(numbers)} {self.short_days[0]:%B}"


class Recount:
    """A month's jobs, as they were frozen and as they are stored now."""

    def __init__(self, days: dict[date, DayRecount]) -> None:
        self.days = days
        names = {ce for day in days.values() for ce in (*day.frozen, *day.stored)}
        missing = {day: days[day].missing for day in sorted(days)}
        self.ces = [
            CeRecount(
                ce,
                frozen=total(day.frozen.get(ce, Amount()) for day in days.values()),
                stored=total(day.stored.get(ce, Amount()) for day in days.values()),
                missing=total(short[ce] for short in missing.values() if ce in short),
                short_days=[day for day, short in missing.items() if ce in short],
            )
            for ce in sorted(names)
        ]
        self.short_days = [day for day, short in missing.items() if short]
        self.frozen = total(ce.frozen for ce in self.ces)
        self.stored = total(ce.stored for ce in self.ces)
        self.missing = total(ce.missing for ce in self.ces)
        self.late_jobs = sum(sum(day.late_jobs.values()) for day in days.values())
        self.turned_grid = sum(day.turned_grid for day in days.values())

    @property
    def progress(self) -> str:
        back = self.frozen.beyond(self.missing)
        return f"Jobs that are back: {back.jobs:,} of {self.frozen.jobs:,}."

    @property
    def shortfalls(self) -> list[str]:
        """Say what is missing, in a sentence for each CE."""
        sentences = [
            f"{ce.name}: {ce.missing} are missing, on {ce.days}." for ce in self.ces if ce.missing
        ]
        if any(_may_lack_ce_records(self.days[day]) for day in self.short_days):
            sentences.append("There are more local jobs on those days, so a CE log may be missing.")
        return sentences


def _may_lack_ce_records(day: DayRecount) -> bool:
    gain = _beyond(day.stored, day.frozen).get(LOCAL_SUBMIT_HOST, Amount())
    return bool(gain.jobs and total(day.missing.values()).jobs)
