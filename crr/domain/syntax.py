"""From the bytes of a CRR file to a tree of values.

Sites copy the examples in the specification, which are not strict JSON, so neither is this.
"""

import re
from typing import Any

from portal.core.errors import Refusal
from portal.core.json_guard import JsonGuard, JsonObject, NotJson

MAX_BYTES = 5_000_000
MAX_LENIENT_BYTES = 100_000  # the JSON5 parser is a thousand times slower than the strict one
MAX_LENIENT_VALUES = 10_000
MAX_NESTING = 32
MAX_VALUES = 500_000  # each takes a hundred times its size in the file once it is parsed

GUARD = JsonGuard("a CRR file", MAX_BYTES, MAX_NESTING, max_values=MAX_VALUES)

# Each alternative also matches when it is never closed, so that no text is scanned twice.
_COMMENT = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_END_OF_VALUE = r"(?=[ \t]*(?:[:,}\]\r\n]|/[/*]|\Z))"
_COMMENT_OR_STRING = re.compile(
    rf"""{_COMMENT}
    | "(?>[^"\\]|\\(?s:.))*+"?
    | '(?>[^'\\]|\\(?s:.))*+'?
    | [\u201c-\u201e] (?: (?P<double>.*?) [\u201c\u201d"] {_END_OF_VALUE} | .* )
    | [\u2018-\u201a] (?: (?P<single>.*?) [\u2018\u2019'] {_END_OF_VALUE} | .* )
    """,
    re.VERBOSE,
)
_OUTER_BRACKET = re.compile(rf"(?>\s|{_COMMENT})*+[{{\[]")


class Numeral(str):
    """A number as it was written, so that a version given as 6.20 does not become 6.2."""


def _numeral(text: str, base: int = 10) -> Numeral:
    return Numeral(text)


_HOOKS: dict[str, Any] = {
    "object_pairs_hook": JsonObject,
    "parse_int": _numeral,
    "parse_float": _numeral,
    "parse_constant": _numeral,
}


def parse(data: bytes) -> Any:
    try:
        return GUARD.parse(data, **_HOOKS)
    except NotJson as error:
        if not error.text.strip():
            raise Refusal("the file is empty") from None
        if excess := _too_much_for_leniency(data):
            raise Refusal(
                f"line {error.line}: not JSON ({error.cause}); "
                f"a file over {excess} must be strict JSON"
            ) from None
        text = error.text
    try:
        tree = _parse_leniently(text)
    except RecursionError:
        raise GUARD.too_deep() from None
    GUARD.check_depth(tree)
    return tree


def _too_much_for_leniency(data: bytes) -> str:
    if len(data) > MAX_LENIENT_BYTES:
        return f"{MAX_LENIENT_BYTES // 1000} kB"
    if sum(map(data.count, b",[{")) > MAX_LENIENT_VALUES:
        return f"{MAX_LENIENT_VALUES:,} values"
    return ""


def _parse_leniently(text: str) -> Any:
    import json5

    source = _COMMENT_OR_STRING.sub(_straighten, text)
    braced = _OUTER_BRACKET.match(source)
    tree, error, position = json5.parse(source if braced else f"{{{source}\n}}", **_HOOKS)
    if not error:
        return tree
    position -= 0 if braced else 1
    before, after = source[:position], source[position:]
    if not after.strip():
        line = source.rstrip().count("\n") + 1
        raise Refusal(f"line {line}: not JSON: the file ends before its last brace is closed")
    line = before.count("\n") + 1
    excerpt = before[-40:].rpartition("\n")[2] + after[:20].partition("\n")[0]
    raise Refusal(f"line {line}: not JSON near {excerpt.strip()!r}")


def _straighten(match: re.Match[str]) -> str:
    """Put straight quotes around a string in curly ones, and leave all else as it is."""
    if match.lastgroup is None:
        return match[0]
    escaped = re.sub(r'(\\.)|"', lambda found: found[1] or r"\"", match[match.lastgroup])
    return f'"{escaped}"'
