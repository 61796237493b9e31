"""Sets of worker nodes, written as shell patterns, Slurm host lists or a mix of both.

A set is matched piece by piece, since a short text can name a great many nodes.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from itertools import chain, islice, product
from math import prod

from accounting.domain.entries import MAX_ID_LENGTH, node_of, storable_host_list

MAX_LENGTH = 1000
MAX_NAMES = 100_000
MAX_WILDCARD_PATTERNS = 1000

_ITEM = re.compile(r"(?:[^\s,\[\]]|\[[^\[\]]+\])+")
_NUMBERS = re.compile(r"\[([0-9][0-9,\s-]*)\]")
_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_RANGES = re.compile(r"\[([0-9]*+)[^\]]*+\]?")
_DOMAIN = re.compile(r"\.(?>[^,\[]++|\[[^\]]*+\]?)*+")
_DIGITS = re.compile(r"[0-9]{1,9}")
_WILDCARD = re.compile(r"[*?\[]")


class NodeSet:
    """Brackets that hold only numbers are read as Slurm reads them. Letter case does not count.

    Raises ValueError, with a message for the operator, if the text is no set of nodes.
    """

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise ValueError(f"Name the nodes in {MAX_LENGTH:,} characters. Use * for any text.")
        if _ITEM.sub("", text).replace(",", "").strip():
            raise ValueError("Each [ needs its ], with something between them.")
        if "." in text:
            raise ValueError("Leave the domain out: a job's node is known up to its first dot.")
        items = dict.fromkeys(_ITEM.findall(text.lower()))
        self._plain = {item for item in items if not _WILDCARD.search(item)}
        self._items = [_Item(item) for item in items if item not in self._plain]
        if not 0 < len(self._plain) + sum(item.count for item in self._items) <= MAX_NAMES:
            raise ValueError(f"Name from 1 to {MAX_NAMES:,} nodes, or use * for any text.")
        patterns = sum(item.count for item in self._items if item.has_wildcards)
        if patterns > MAX_WILDCARD_PATTERNS:
            raise ValueError(f"This makes over {MAX_WILDCARD_PATTERNS:,} patterns with wildcards.")
        self.has_wildcards = bool(patterns)

    def __contains__(self, node: str) -> bool:
        node = node.lower()
        return node in self._plain or bool(node and any(node in item for item in self._items))

    @cached_property
    def size(self) -> int:
        """How many different names it lists."""
        return len(self._names())

    def overlaps(self, other: "NodeSet") -> bool:
        """Tell whether either holds a name or a whole pattern of the other."""
        return any(name in a for a, b in ((self, other), (other, self)) for name in b._names())

    def _names(self) -> set[str]:
        return self._plain.union(*self._items)


node_set = lru_cache(maxsize=256)(NodeSet)


def read_host_list(hosts: str) -> tuple[str, str]:
    """Give a job's `node` and `all_nodes`, from a list such as wn[01-04,07],gpu1."""
    first = node_of(_RANGES.sub(r"\1", hosts[:MAX_ID_LENGTH]).partition(",")[0])
    has_several = "," in hosts or "[" in hosts
    return first, storable_host_list(_DOMAIN.sub("", hosts)) if has_several else ""


def is_in_host_list(node: str, hosts: str) -> bool:
    return any(node.lower() in item for item in _items_of(hosts.lower()))


def names_in_host_list(hosts: str) -> list[str]:
    return list(islice(chain.from_iterable(_items_of(hosts)), MAX_NAMES))


def _items_of(hosts: str) -> Iterator["_Item"]:
    for text in _ITEM.findall(hosts):
        with suppress(ValueError):  # a damaged log costs only that part of the list
            yield _Item(text)


class _Item:
    """What stands between two commas, such as gen3-[001-040]."""

    def __init__(self, text: str) -> None:
        self._pieces = [
            _Numbers(piece) if index % 2 else _Text(piece)
            for index, piece in enumerate(_NUMBERS.split(text))
            if piece
        ]
        self.count = prod(piece.count for piece in self._pieces)
        self.has_wildcards = any(piece.has_wildcards for piece in self._pieces)
        self._pattern = "" if _NUMBERS.search(text) else text  # which one call can match

    def __iter__(self) -> Iterator[str]:
        return map("".join, product(*self._pieces))

    def __contains__(self, node: str) -> bool:
        if self._pattern:
            return fnmatchcase(node, self._pattern)
        reached = {0}
        for piece in self._pieces:
            if not (reached := {end for start in reached for end in piece.ends(node, start)}):
                return False
        return len(node) in reached


class _Text:
    count = 1

    def __init__(self, text: str) -> None:
        self._text, self.has_wildcards = text, bool(_WILDCARD.search(text))

    def __iter__(self) -> Iterator[str]:
        yield self._text

    def ends(self, node: str, start: int) -> list[int]:
        """Where in a node's name this can end, if it begins at `start`."""
        if not self.has_wildcards:
            return [start + len(self._text)] if node.startswith(self._text, start) else []
        ends = range(start, len(node) + 1)
        return [end for end in ends if fnmatchcase(node[start:end], self._text)]


class _Numbers:
    has_wildcards = False

    def __init__(self, text: str) -> None:
        self._ranges: list[tuple[range, int]] = []  # each with its least number of digits
        for part in text.split(","):
            found = _RANGE.fullmatch("".join(part.split()))
            if not found or (first := int(found[1])) > (last := int(found[2] or found[1])):
                raise ValueError(
                    f"Write [{text}] as numbers and rising ranges, such as [01-40,45]."
                )
            self._ranges.append((range(first, last + 1), len(found[1])))
        self.count = sum(len(numbers) for numbers, _ in self._ranges)
        if self.count > MAX_NAMES:
            raise ValueError(f"[{text}] holds over {MAX_NAMES:,} numbers. Use * for any text.")

    def __iter__(self) -> Iterator[str]:
        return (str(number).zfill(width) for numbers, width in self._ranges for number in numbers)

    def ends(self, node: str, start: int) -> list[int]:
        digits = _DIGITS.match(node, start)
        ends = range(start + 1, digits.end() + 1) if digits else ()
        return [end for end in ends if self._holds(node[start:end])]

    def _holds(self, digits: str) -> bool:
        number = int(digits)
        return any(
            number in numbers and str(number).zfill(width) == digits
            for numbers, width in self._ranges
        )
