"""From clock readings to instants in a time zone, and from those to the ones in another zone.

A reading is held as the epoch seconds that it would be in UTC.
"""

from collections.abc import Iterable
from datetime import UTC, datetime, tzinfo
from enum import IntFlag
from functools import cache, lru_cache
from itertools import product
from operator import attrgetter
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

import numpy as np

from accounting.domain.columns import Column, Columns
from accounting.domain.periods import DAY

TIMES = ("submit_time", "start_time", "end_time")
# Of the many zones that fit an offset, these are named first.
WELL_KNOWN_ZONES = (
    "UTC",
    *(f"Europe/{city}" for city in ("Zurich", "London", "Athens", "Moscow")),
    *(f"America/{city}" for city in ("New_York", "Chicago", "Denver", "Los_Angeles", "Sao_Paulo")),
    *(f"Asia/{city}" for city in ("Kolkata", "Shanghai", "Tokyo")),
    "Australia/Melbourne",
)


class TimeNote(IntFlag):
    """What a job's times do not show, and is needed to work back to what its log said."""

    # A clock change skips this reading, as in a log that is read in the wrong zone. It then gives
    # the same instant as another.
    SUBMIT_SKIPPED = 1
    START_SKIPPED = 2
    END_SKIPPED = 4
    SKIPS_KNOWN = 8  # an early release noted none
    START_FROM_END = 16  # the log gave no start


SKIPPED = (TimeNote.SUBMIT_SKIPPED, TimeNote.START_SKIPPED, TimeNote.END_SKIPPED)
FROM_END = TimeNote.START_FROM_END.value


class Times(NamedTuple):
    submit_time: int
    start_time: int
    end_time: int
    time_notes: int = 0


class Offset(NamedTuple):
    """How far some clock was ahead of UTC at one time."""

    time: int
    seconds: int


def times_in(zone: tzinfo, submit: datetime, start: datetime, end: datetime, wall: int) -> Times:
    """Give a job's times in epoch seconds. The zone applies to the moments that have none.

    A reading in the hour that a clock change repeats has two meanings. The start and end that lie
    nearest to the wall time apart win, and of equal pairs the earlier.
    """
    meanings = submits, starts, ends = [_meanings(moment, zone) for moment in (submit, start, end)]
    began, ended = min(product(starts, ends), key=lambda pair: _misfit(pair[0], pair[1], wall))
    times = (began if submit == start else submits[0], began, ended)
    if end.tzinfo or all(len(_readings(time, zone)) == 1 for time in times):
        return Times(*times)
    flags = (flag for flag, both in zip(SKIPPED, meanings, strict=True) if both[0] > both[-1])
    return Times(*times, sum(flags) + TimeNote.SKIPS_KNOWN.value)


def times_up_to(zone: tzinfo, end: datetime, wall: int) -> Times:
    """Give the times of a job whose log has no start."""
    *_, ended, notes = times_in(zone, end, end, end, 0)
    return Times(ended - wall, ended - wall, ended, 0 if end.tzinfo else notes + FROM_END)


def rezoned(jobs: Columns, old: ZoneInfo, new: ZoneInfo) -> Columns:
    """Give the `Times` that reading the jobs' log in `new`, and not in `old`, would have given."""
    notes = np.fromiter(map(attrgetter("time_notes"), jobs["account"]), int)
    from_end = notes & FROM_END
    times = {name: np.where(from_end, jobs["end_time"], jobs[name]) for name in TIMES}
    moved, is_doubtful = {"time_notes": np.zeros_like(notes)}, np.zeros(len(notes), bool)
    for name in TIMES:
        shifts = _steady_offsets(times[name], old) - _steady_offsets(times[name], new)
        is_doubtful |= np.isnan(shifts)
        moved[name] = times[name] + np.nan_to_num(shifts).astype(np.int64)
    walls = np.where(from_end, 0, jobs["wall_duration"])
    for place in np.flatnonzero(is_doubtful):
        stored = Times._make(int(column[place]) for column in (*times.values(), notes))
        for name, value in _rezoned(stored, int(walls[place]), old, new)._asdict().items():
            moved[name][place] = value
    for name in TIMES:
        moved[name] += jobs[name] - times[name]
    return moved | {"time_notes": moved["time_notes"] + from_end}


def offset_at(zone: tzinfo, time: int) -> int:
    shown = datetime.fromtimestamp(time, zone)
    return int(shown.replace(tzinfo=UTC).timestamp()) - time


def fits(zone: tzinfo, offset: Offset) -> bool:
    return offset_at(zone, offset.time) == offset.seconds


def is_some_zones(offset: Offset) -> bool:
    """Tell whether any zone has this offset in that month."""
    return offset.seconds % 900 == 0 and offset.seconds in _offsets_in_use(offset.time // 30 // DAY)


def zone_that_fits(offsets: Iterable[Offset]) -> str:
    """Name a zone that has all these offsets, or give ""."""
    offsets = list(offsets)
    return next((zone.key for zone in _zones() if all(fits(zone, each) for each in offsets)), "")


def _rezoned(stored: Times, wall: int, old: ZoneInfo, new: ZoneInfo) -> Times:
    submits, starts, ends = readings = [_readings(time, old) for time in stored[:3]]
    if (noted := stored.time_notes) & TimeNote.SKIPS_KNOWN:
        chosen = zip(readings, SKIPPED, strict=True)
        submit, start, end = (both[-1 if noted & flag else 0] for both, flag in chosen)
        return times_in(new, _shown(submit), _shown(start), _shown(end), wall)
    has_submit = stored.submit_time != stored.start_time
    guesses = (
        times_in(new, _shown(submits[0] if has_submit else start), _shown(start), _shown(end), wall)
        for start, end in product(starts, ends)
    )
    return min(guesses, key=lambda times: _misfit(times.start_time, times.end_time, wall))


def _misfit(start: int, end: int, wall: int) -> tuple[bool, int]:
    return end < start, abs(end - start - wall)


def _meanings(moment: datetime, zone: tzinfo) -> list[int]:
    """Give a moment's instants. If its reading is skipped, the later one comes first."""
    folds = (moment.replace(tzinfo=moment.tzinfo or zone, fold=fold) for fold in (0, 1))
    return list(dict.fromkeys(int(each.timestamp()) for each in folds))


def _readings(time: int, zone: tzinfo) -> list[int]:
    """Give the reading that means an instant, and then any skipped one that gives it too."""
    if (offset := _steady_offset(zone, time // DAY)) is not None:
        return [time + offset]
    readings = dict.fromkeys(time + offset_at(zone, time + away) for away in (0, -DAY, DAY))
    return [reading for reading in readings if time in _meanings(_shown(reading), zone)]


def _shown(reading: int) -> datetime:
    return datetime.fromtimestamp(reading, UTC).replace(tzinfo=None)


def _steady_offsets(times: Column, zone: tzinfo) -> Column:
    days, places = np.unique(times // DAY, return_inverse=True)
    return np.array([_steady_offset(zone, day) for day in days.tolist()], float)[places]


@lru_cache(maxsize=10_000)
def _steady_offset(zone: tzinfo, day: int) -> int | None:
    """Give a day's offset, or None if the clocks change near that day."""
    before, after = (offset_at(zone, near * DAY) for near in (day - 2, day + 3))
    return before if before == after else None


@lru_cache(maxsize=1000)
def _offsets_in_use(thirty_days: int) -> set[int]:
    times = (thirty_days * 30 * DAY, (thirty_days + 1) * 30 * DAY)
    return {offset_at(zone, time) for zone in _zones() for time in times}


@cache
def _zones() -> list[ZoneInfo]:
    names = dict.fromkeys([*WELL_KNOWN_ZONES, *sorted(available_timezones())])
    return list(map(ZoneInfo, names))
