"""What the clocks of logs with no time zone were set to, as jobs with exact times show it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain
from statistics import median_low
from typing import NamedTuple
from zoneinfo import ZoneInfo

from accounting.domain.periods import DAY
from accounting.domain.zones import Offset, fits, zone_that_fits

# A setting that an earlier run has accepted counts as this many jobs.
VOTES_OF_THE_KNOWN = 2
DAYS_BORNE_OUT = 31


class Setting(NamedTuple):
    """How far ahead of UTC a source's clock was on one day."""

    source_id: int | None
    day: int
    seconds: int


class Clocks:
    """Counts the jobs that show each setting. Give it every vote before you ask it anything."""

    def __init__(self) -> None:
        self._votes: defaultdict[Setting, list[int]] = defaultdict(list)  # as the jobs' ends
        self._by_day: defaultdict[tuple[int | None, int], set[Setting]] = defaultdict(set)
        self._holds, self._example = cache(self._is_upheld), cache(self._middle_vote)
        self._zone_about = cache(self._zone_that_explains)

    def vote(self, source_id: int | None, offset: Offset, votes: int = 1) -> None:
        setting = Setting(source_id, offset.time // DAY, offset.seconds)
        self._votes[setting] += [offset.time] * votes
        self._by_day[source_id, setting.day].add(setting)

    def believes(self, source_id: int | None, offset: Offset) -> bool:
        """Tell whether jobs show this offset, and none show a better one for that time."""
        day = offset.time // DAY
        if zone := self._zone_about(source_id, day):
            return fits(zone, offset)
        return self._holds(Setting(source_id, day, offset.seconds))

    def believed(self) -> Iterator[tuple[int | None, Offset]]:
        """Give an example of each setting that holds."""
        return ((each.source_id, self._example(each)) for each in self._votes if self._holds(each))

    def _is_upheld(self, setting: Setting) -> bool:
        source_id, day, seconds = setting
        if all(seen.seconds != seconds for seen in self._near(source_id, day, DAYS_BORNE_OUT)):
            return False
        rivals, votes = self._near(source_id, day, 1), Counter[int]()
        for rival in rivals:
            votes[rival.seconds] += len(self._votes[rival])
        # At a tie, the clock is taken to be right.
        ours = votes[seconds], not seconds
        stronger = [each for each in rivals if (votes[each.seconds], not each.seconds) > ours]
        return all(self._may_follow(setting, rival) for rival in stronger)

    def _may_follow(self, one: Setting, other: Setting) -> bool:
        """Tell whether some zone changes its clocks between two settings that jobs show."""
        return one in self._votes and bool(zone_that_fits(map(self._example, (one, other))))

    def _zone_that_explains(self, source_id: int | None, day: int) -> ZoneInfo | None:
        """If the clock was changed within some weeks, give a zone that tells when."""
        near = filter(self._holds, self._near(source_id, day, DAYS_BORNE_OUT))
        offsets = list(map(self._example, near))
        has_changed = len({offset.seconds for offset in offsets}) > 1
        return ZoneInfo(name) if has_changed and (name := zone_that_fits(offsets)) else None

    def _middle_vote(self, setting: Setting) -> Offset:
        return Offset(median_low(self._votes[setting]), setting.seconds)

    def _near(self, source_id: int | None, day: int, days: int) -> list[Setting]:
        found = (self._by_day.get((source_id, day + away), ()) for away in range(-days, days + 1))
        return list(chain.from_iterable(found))
