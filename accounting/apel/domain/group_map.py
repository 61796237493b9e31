"""Reads `apel_acct_group.map`, from which HTCondor-CE gives an FQAN to jobs that have none.

A line is `* KEY FQAN`, and a key is a text or a /regular expression/. The CE tries every line on
the job's owner first, and then every line on its token's `ISSUER,SUBJECT`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from glob import escape
from io import StringIO
from typing import IO, NamedTuple

from accounting.apel.domain.config import read_text
from accounting.apel.domain.globs import NoPatterns, patterns_for
from accounting.domain.attribution import FQAN, MAX_RULE_LENGTH, Rule
from portal.core.errors import Refusal

MAX_RULES = 1000
MAX_LINES_NAMED = 10  # in one note
LINE = re.compile(
    r"""\s*+(?P<method>\S++)\s++
    (?>/(?P<expression>(?:\\.|[^/\\])*+)/(?P<flags>[iU]*+)
      |"(?P<quoted>(?:\\.|[^"\\])++)"
      |(?P<word>[^\s/"]\S*+))
    \s*+"?+(?P<fqan>[^\s"]++)""",
    re.VERBOSE,
)
ISSUER_START = "https://"


class GroupMap(NamedTuple):
    name: str
    rules: list[Rule]  # in the order in which the CE tries them
    notes: list[str]  # on the lines that gave no rule


class _LeftOut(ValueError):
    """Why a line gives no rule. It never quotes the line, as the wrong file may hold a password."""


def read_group_map(name: str, file: IO[bytes]) -> GroupMap:
    lines = StringIO(read_text(name, file), newline=None)
    entries = {n: line for n, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "#")}
    if entries and not any(
        line.lstrip().startswith(("*", "@include")) for line in entries.values()
    ):
        raise Refusal(f"{name}: no line is `* KEY FQAN`. Is this the CE's apel_acct_group.map?")
    rules: dict[tuple[str, str], Rule] = {}
    left_out = defaultdict(list)
    for number, line in entries.items():
        try:
            for rule in _rules_of(line):
                rules.setdefault((rule.field, rule.pattern), rule)
        except _LeftOut as cause:
            left_out[str(cause)].append(number)
        if len(rules) > MAX_RULES:
            raise Refusal(f"{name}, line {number}: the file makes over {MAX_RULES:,} rules.")
    return GroupMap(
        name,
        sorted(rules.values(), key=lambda rule: rule.field != "user"),
        [f"Left out {name}, {_named(numbers)}: {cause}" for cause, numbers in left_out.items()],
    )


def _rules_of(line: str) -> Iterator[Rule]:
    if line.split()[0] == "@include":
        raise _LeftOut("an @include is not followed. Put its lines in its place, and import again.")
    found = LINE.match(line)
    if not found or found["method"] != "*":
        raise _LeftOut("the CE too ignores a line that is not `* KEY FQAN`.")
    fqan = "/" + found["fqan"].removeprefix("/")
    if not re.match(FQAN, fqan) or len(fqan) > MAX_RULE_LENGTH:
        raise _LeftOut("a rule needs one fixed FQAN, such as /atlas/Role=pilot. Add it yourself.")
    for pattern in _patterns(found):
        yield from (Rule(field, pattern, fqan) for field in _fields_that_can_match(pattern))


def _patterns(found: re.Match[str]) -> list[str]:
    cause = "no shell pattern matches just what its key does. Add a mapping rule yourself."
    if found["expression"] is None:
        patterns = [escape(found["word"] or re.sub(r'\\(["\\])', r"\1", found["quoted"]))]
    else:
        # HTCondor halves doubled backslashes before it compiles the expression.
        expression = found["expression"].replace("\\\\", "\\")
        try:
            patterns = patterns_for(expression, ignores_case="i" in found["flags"])
        except NoPatterns:
            raise _LeftOut(cause) from None
    if not all(0 < len(pattern) <= MAX_RULE_LENGTH for pattern in patterns):
        raise _LeftOut(cause)
    return patterns


def _fields_that_can_match(pattern: str) -> Iterator[str]:
    if not re.search("[,:/]", pattern):
        yield "user"
    start = re.split(r"[*?\[]", pattern)[0][: len(ISSUER_START)]
    if "," in pattern or ("*" in pattern and ISSUER_START.startswith(start)):
        yield "token"


def _named(numbers: list[int]) -> str:
    more = len(numbers) - MAX_LINES_NAMED
    named = ", ".join(map(str, numbers[:MAX_LINES_NAMED]))
    return f"line{'s' * (len(numbers) > 1)} {named}" + (f" and {more} more" if more > 0 else "")
