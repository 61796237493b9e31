"""Working out what jobs' times would have been, had they been read in another time zone."""

from datetime import UTC, datetime
from functools import cache, partial
from itertools import product
from zoneinfo import ZoneInfo

import numpy as np

from accounting.domain.columns import Columns
from accounting.domain.periods import DAY

TIMES = ("submit_time", "start_time", "end_time")


def rezoned(jobs: Columns, old: ZoneInfo, new: ZoneInfo) -> Columns:
    """Give the times that reading the jobs' log in `new`, and not in `old`, would have given."""
    shift_of = cache(partial(_steady_shift, old, new))
    moved, is_doubtful = {}, np.zeros(len(jobs["end_time"]), bool)
    for name in TIMES:
        days, places = np.unique(jobs[name] // DAY, return_inverse=True)
        shifts = np.array([shift_of(day) for day in days.tolist()], float)[places]
        is_doubtful |= np.isnan(shifts)
        moved[name] = jobs[name] + np.nan_to_num(shifts).astype(np.int64)
    for place in np.flatnonzero(is_doubtful):
        submit, start, end, wall = (int(jobs[name][place]) for name in (*TIMES, "wall_duration"))
        # As the reader does, let the wall time choose between the meanings of a repeated hour.
        new_start, new_end = min(
            product(_meanings(start, old, new), _meanings(end, old, new)),
            key=lambda times: abs(times[1] - times[0] - wall),
        )
        new_submit = new_start if submit == start else _meanings(submit, old, new)[0]
        for name, time in zip(TIMES, (new_submit, new_start, new_end), strict=True):
            moved[name][place] = time
    return moved


def _steady_shift(old: ZoneInfo, new: ZoneInfo, day: int) -> int | None:
    """Give how far a day's times move, or None if a clock changes near that day."""
    offsets = {(_offset(old, near * DAY), _offset(new, near * DAY)) for near in (day - 2, day + 3)}
    (before, after), *others = offsets
    return None if others else before - after


def _meanings(time: int, old: ZoneInfo, new: ZoneInfo) -> list[int]:
    """Give the instants in `new` of each clock reading that can mean `time` in `old`."""
    offsets = dict.fromkeys(_offset(old, time + away) for away in (0, -DAY, DAY))
    readings = [time + offset for offset in offsets if time in _instants(time + offset, old)]
    return [instant for reading in readings for instant in _instants(reading, new)]


def _instants(reading: int, zone: ZoneInfo) -> list[int]:
    shown = datetime.fromtimestamp(reading, UTC)
    return [int(shown.replace(tzinfo=zone, fold=fold).timestamp()) for fold in (0, 1)]


def _offset(zone: ZoneInfo, time: int) -> int:
    shown = datetime.fromtimestamp(time, zone)
    return int(shown.replace(tzinfo=UTC).timestamp()) - time
