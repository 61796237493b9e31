"""The fields of a block's usual records, read a column at a time."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, repeat
from operator import contains
from typing import Any

import numpy as np

from accounting.domain.columns import Column, objects, whole_numbers

# A possessive group must be atomic, or before Python 3.11.5 it loses its place when it fails.
# Patterns of the texts that `Fields` converts. Each is small enough for a float to hold exactly.
WHOLE = "[0-9]{1,12}+"
NUMBER = r"[0-9]{1,15}+(?>\.[0-9]{1,9}+)?+"
DURATION = r"(?>[0-9]{1,4}+-(?=[0-9]++:))?+[0-9]{1,9}+(?>:[0-9][0-9]){0,2}+(?>\.[0-9]{1,3}+)?+"
SIZE = r"(?:[0-9]{1,12}+(?>\.[0-9]{1,3}+)?+[KMkm]?+b?+|[0-9]{1,6}+(?>\.[0-9]{1,3}+)?+[Gg]b?+|)"
ISO_TIME = "20##-##-##[T ]##:##:##".replace("#", "[0-9]")

LONGEST_CACHED_TEXT = 1000  # on average over a block
SECONDS_BY_PLACE = np.array([1, 60, 3600, 0])  # counted from the right
KILOBYTES_BY_PREFIX = np.full(128, 1 / 1024)
KILOBYTES_BY_PREFIX[list(b"KkMmGg")] = np.repeat([1, 1 << 10, 1 << 20], 2)


class Fields:
    """The texts that a pattern's named groups took from many records. An empty one counts as 0.

    A conversion trusts its texts to match its pattern above: see to that in the record's pattern,
    or else call `expect`.
    """

    def __init__(self, texts: Mapping[str, Sequence[str]]) -> None:
        self._texts, count = dict(texts), max(map(len, texts.values()))
        self.spans_lines = np.zeros(count, bool)
        self.declined = np.zeros(count, bool)
        self.skipped = np.zeros(count, int)  # further records within each, such as steps

    def __getitem__(self, name: str) -> Sequence[str]:
        return self._texts.get(name) or [""] * len(self.declined)

    def __setitem__(self, name: str, texts: Sequence[str]) -> None:
        self._texts[name] = texts

    def decline(self, is_unusual: Column) -> None:
        """Leave these records to be parsed one by one. What their columns hold is ignored."""
        self.declined |= is_unusual

    def expect(self, pattern: str, *names: str) -> None:
        """Decline the records in which one of these fields does not match."""
        for name in names:
            texts = self[name]
            lines = "\n".join(texts) + "\n"
            if lines.count("\n") > len(texts) or not re.fullmatch(f"(?>(?:{pattern})\n)*+", lines):
                found = list(map(re.compile(pattern).fullmatch, texts))
                self.decline(np.array([not match for match in found]))
                self[name] = [match[0] if match else "" for match in found]

    def has(self, name: str) -> Column:
        texts = self[name]
        return np.fromiter(map(bool, texts), bool) if any(texts) else np.zeros(len(texts), bool)

    def holds(self, name: str, part: str) -> Column:
        if part not in "".join(self[name]):
            return np.zeros(len(self.declined), bool)
        return np.fromiter(map(contains, self[name], repeat(part)), bool)

    def texts(self, name: str) -> Column:
        return objects(self[name])

    def whole(self, name: str) -> Column:
        return whole_numbers(self._spaced(name))

    def numbers(self, name: str) -> Column:
        return _numbers(self._spaced(name))

    def durations(self, name: str) -> Column:
        text = self._spaced(name) + " "
        figures = _numbers(text.replace(":", " ").replace("-", " "))
        codes = np.frombuffer(text.encode(), np.uint8)
        marks = codes[(codes == ord(" ")) | (codes == ord(":")) | (codes == ord("-"))]
        is_last = marks == ord(" ")
        row = is_last.cumsum() - is_last
        place = np.flatnonzero(is_last)[row] - np.arange(len(marks))
        seconds = np.where(marks == ord("-"), 24 * 3600, SECONDS_BY_PLACE[place])
        return np.bincount(row, figures * seconds).round()

    def kilobytes(self, name: str) -> Column:
        """Read sizes such as 2.25G or 1843200kb. One with no prefix is in bytes."""
        text = (self._spaced(name) + " ").encode().replace(b"b", b"")
        codes = np.frombuffer(text, np.uint8)
        prefixes = codes[np.flatnonzero(codes == ord(" ")) - 1]
        figures = _numbers(text.translate(None, b"KMGkmg").decode())
        return (figures * KILOBYTES_BY_PREFIX[prefixes]).round()

    def each(self, function: Callable[..., Any], *names: str) -> Column:
        """Call a function with each record's fields. Its results are remembered between blocks."""
        return objects(self._results(function, names))

    def each_of(self, function: Callable[..., tuple[Any, ...]], *names: str) -> Column:
        """Call a function that gives a tuple, as `each` does, and give a column for each item."""
        items = objects(chain.from_iterable(self._results(function, names)))
        return items.reshape(len(self.declined), -1).T

    def _results(self, function: Callable[..., Any], names: Sequence[str]) -> "map[Any]":
        texts = [self[name] for name in names]
        length = sum(len("".join(column)) for column in texts)
        is_short = length <= LONGEST_CACHED_TEXT * len(self.declined)
        return map(_remembering(function) if is_short else function, *texts)

    def _spaced(self, name: str) -> str:
        return "0" + " 0".join(self[name])


def groups_in(pattern: re.Pattern[str], text: str) -> dict[str, list[str]]:
    """Give what each named group takes in each match."""
    # One flat list takes less time to make and to free than the tuples of `findall`.
    found, width = pattern.split(text), pattern.groups + 1
    columns = {name: found[group::width] for name, group in pattern.groupindex.items()}
    return {
        name: column if all(column) else [taken or "" for taken in column]
        for name, column in columns.items()
    }


def _numbers(text: str) -> Column:
    """Read spaced numbers, as whole ones where they can be, which is several times faster."""
    return np.fromstring(text, float, sep=" ") if "." in text else whole_numbers(text)


@cache
def _remembering(function: Callable[..., Any]) -> Callable[..., Any]:
    return lru_cache(maxsize=50_000)(function)
