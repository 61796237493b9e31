"""Floods of empty or very short lines, which are counted in bulk since they can hold no record."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

SHORT_LINE = 16  # with its line feed
MIN_LINES = 10_000  # in a chunk; fewer are soon read one by one
MIN_RUN = 64
# These many at each end of a run are read, as they may belong to the record beside them.
LINES_KEPT = 16
# It stands for the lines of a run that have text, so that any record around them is rejected.
STAND_IN = b"(many very short lines)\n"


class Thinned(NamedTuple):
    data: bytes | memoryview
    blank_lines: int = 0  # of those that were taken out
    other_lines: int = 0
    # The indexes of the lines that follow a gap, and how many are missing before each.
    gaps: tuple[int, ...] = (0,)
    missing: tuple[int, ...] = (0,)

    def true_index(self, index: int) -> int:
        return index + self.missing[bisect_right(self.gaps, index) - 1]


def thinned(data: bytes | memoryview) -> Thinned:
    """Take the middle out of each long run of short lines, if the lines are short on average."""
    is_line_feed = np.frombuffer(data, np.uint8) == ord("\n")
    if np.count_nonzero(is_line_feed) < max(MIN_LINES, len(data) // SHORT_LINE):
        return Thinned(data)
    starts = np.append(0, np.flatnonzero(is_line_feed) + 1)
    long_lines = np.concatenate(
        [[-1], np.flatnonzero(np.diff(starts) > SHORT_LINE), [len(starts) - 1]]
    )
    runs = np.flatnonzero(np.diff(long_lines) > MIN_RUN)
    firsts, ends = long_lines[runs] + 1 + LINES_KEPT, long_lines[runs + 1] - LINES_KEPT
    parts, gaps, missing, blank_lines, done = [], [0], [0], 0, 0
    for first, end in zip(firsts.tolist(), ends.tolist(), strict=True):
        with_text = _lines_with_text(data[starts[first] : starts[end]])
        parts += [data[done : starts[first]], STAND_IN if with_text else b""]
        done = starts[end]
        blank_lines += end - first - with_text
        missing.append(missing[-1] + end - first - bool(with_text))
        gaps.append(end - missing[-1])
    thin = b"".join([*parts, data[done:]])
    return Thinned(thin, blank_lines, missing[-1] - blank_lines, tuple(gaps), tuple(missing))


def _lines_with_text(lines: bytes | memoryview) -> int:
    is_line_feed = np.frombuffer(bytes(lines).translate(None, b" \t\r\0"), np.uint8) == ord("\n")
    return int(np.count_nonzero(is_line_feed[1:] & ~is_line_feed[:-1]))
