"""Shell patterns that match just what a simple regular expression finds."""

import re
from collections.abc import Iterator, Sequence
from glob import escape
from itertools import product
from math import prod

MAX_PATTERNS = 100  # for one expression
MAX_LENGTH = 1000  # of an expression
ATOM = r"\\d|\\[^\w]|\[\^?[\w.@-]++\]|[^\\\[(){*+?^$|]"
PIECE = re.compile(
    rf"(?:(?P<atom>{ATOM})|\((?:\?:)?+(?P<group>(?:\\.|[^()\\])*+)\))"
    r"(?P<times>[*+?]|\{(?:[0-9]{1,2}|[0-9],[0-9])\})?+",
    re.ASCII,
)
BRANCH = re.compile(r"(?:\A|\|)((?:\\.|\((?:\\.|[^()\\])*+\)|[^|])*+)")
ANCHORS = re.compile(r"(\^?)((?:\\.|.)*?)(\$?)")
ANY_TEXT = {"*": "*", "+": "?*"}


class NoPatterns(ValueError):
    """No short list of shell patterns matches the same texts."""


def patterns_for(expression: str, *, ignores_case: bool = False) -> list[str]:
    """Give patterns, of which one matches a whole text if a search finds the expression in it."""
    if len(expression) > MAX_LENGTH:
        raise NoPatterns
    patterns = []
    for branch in _branches(expression):
        anchors = ANCHORS.fullmatch(branch)
        if not anchors:
            raise NoPatterns
        start, body, end = anchors.groups()
        parts = [["" if start else "*"], *_pieces(body, ignores_case), ["" if end else "*"]]
        patterns += [re.sub(r"\*\*+", "*", pattern) for pattern in _combined(parts)]
    return _combined([patterns])


def _branches(expression: str) -> list[str]:
    # An empty branch at the very start would be passed over by the search.
    if expression.startswith("|"):
        raise NoPatterns
    return BRANCH.findall(expression)


def _pieces(branch: str, ignores_case: bool) -> Iterator[list[str]]:
    """Give the choices for each character or group, with its repetitions."""
    place = 0
    while place < len(branch):
        if not (piece := PIECE.match(branch, place)):
            raise NoPatterns
        place, times = piece.end(), piece["times"]
        if piece["atom"] == "." and times in ANY_TEXT:
            yield [ANY_TEXT[times]]
            continue
        if piece["atom"]:
            choices = [_character(piece["atom"], ignores_case)]
        else:
            inner = (_pieces(each, ignores_case) for each in _branches(piece["group"]))
            choices = [choice for each in inner for choice in _combined(list(each))]
        yield [choice for count in _counts(times) for choice in _combined([choices] * count)]


def _character(atom: str, ignores_case: bool) -> str:
    if atom == ".":
        return "?"
    if atom == r"\d":
        return "[0-9]"
    if atom.startswith("["):
        if ignores_case and atom != atom.swapcase():
            raise NoPatterns
        return atom.replace("[^", "[!")
    letter = atom[-1]
    is_either = ignores_case and letter.isascii() and letter.isalpha()
    return f"[{letter.lower()}{letter.upper()}]" if is_either else escape(letter)


def _counts(times: str | None) -> range:
    if times in ANY_TEXT:
        raise NoPatterns
    bounds = (times or "1").replace("?", "0,1").strip("{}").split(",")
    return range(int(bounds[0]), int(bounds[-1]) + 1)


def _combined(parts: Sequence[Sequence[str]]) -> list[str]:
    if not 0 < prod(map(len, parts)) <= MAX_PATTERNS:
        raise NoPatterns
    if sum(max(map(len, choices)) for choices in parts) > MAX_LENGTH:
        raise NoPatterns
    return ["".join(choice) for choice in product(*parts)]
