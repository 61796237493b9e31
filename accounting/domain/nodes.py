"""Sets of worker nodes, written as shell patterns, Slurm host lists or a mix of both."""

import re
from fnmatch import translate
from functools import lru_cache
from itertools import product
from math import prod

MAX_NAMES = 100_000
MAX_WILDCARD_PATTERNS = 1000

_ITEM = re.compile(r"(?:[^\s,\[\]]|\[[^\[\]]+\])+")
_NUMBERS = re.compile(r"\[([0-9][0-9,\s-]*)\]")
_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_WILDCARD = re.compile(r"[*?\[]")


class NodeSet:
    """Brackets that hold only numbers are read as Slurm reads them. Letter case does not count.

    Raises ValueError, with a message for the operator, if the text is no set of nodes.
    """

    def __init__(self, text: str) -> None:
        if _ITEM.sub("", text).replace(",", "").strip():
            raise ValueError("Each [ needs its ], with something between them.")
        if "." in text:
            raise ValueError("Leave the domain out: a job's node is known up to its first dot.")
        items = [_pieces(item) for item in _ITEM.findall(text.lower())]
        if not 0 < sum(prod(map(len, pieces)) for pieces in items) <= MAX_NAMES:
            raise ValueError(f"Name from 1 to {MAX_NAMES:,} nodes, or use * for any text.")
        names = {"".join(choice) for pieces in items for choice in product(*pieces)}
        patterns = {name for name in names if _WILDCARD.search(name)}
        if len(patterns) > MAX_WILDCARD_PATTERNS:
            raise ValueError(f"This makes over {MAX_WILDCARD_PATTERNS:,} patterns with wildcards.")
        self.names = names - patterns
        self.has_wildcards = bool(patterns)
        self._patterns = re.compile("|".join(map(translate, sorted(patterns))))

    def __contains__(self, node: str) -> bool:
        node = node.lower()
        return node in self.names or bool(
            node and self.has_wildcards and self._patterns.match(node)
        )


node_set = lru_cache(maxsize=256)(NodeSet)


def _pieces(item: str) -> list[list[str]]:
    """The choices for each piece of a name: one for plain text, and many for numbers."""
    pieces = _NUMBERS.split(item)
    return [_numbers(piece) if index % 2 else [piece] for index, piece in enumerate(pieces)]


def _numbers(ranges: str) -> list[str]:
    numbers: list[str] = []
    for part in ranges.split(","):
        found = _RANGE.fullmatch("".join(part.split()))
        if not found or (first := int(found[1])) > (last := int(found[2] or found[1])):
            raise ValueError(f"Write [{ranges}] as numbers and rising ranges, such as [01-40,45].")
        if len(numbers) + last - first >= MAX_NAMES:
            raise ValueError(f"[{ranges}] holds over {MAX_NAMES:,} numbers. Use * for any text.")
        numbers += [str(number).zfill(len(found[1])) for number in range(first, last + 1)]
    return numbers
