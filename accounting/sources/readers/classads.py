"""The values of a job's ad, as HTCondor writes them into its history: `Name = value`."""

import re
from functools import lru_cache
from math import isfinite

STRING = re.compile(r'"[^"\\]*+"')
NAME = re.compile(r"\b([a-z_]\w*+)( *+\()?", re.ASCII)
OWN_SCOPE = re.compile(r"\bmy\.")  # which the library knows only within a match
# Users write these expressions. Other functions and nested ads can read files or take any time,
# and comments and quoted names could hide them.
PLAIN_SYNTAX = re.compile(r"(?>[-\w ().,{}?:!<>=&|+*%]|/(?![/*]))*+", re.ASCII)
FUNCTIONS = {
    "ifthenelse", "isundefined", "iserror", "isinteger", "isreal", "isstring", "isboolean", "int",
    "real", "bool", "floor", "ceiling", "round", "min", "max", "quantize", "is", "isnt",
}  # fmt: skip
MAX_BRACKETS = 100  # in one expression, as the library's parser recurses
MAX_EXPRESSION_LENGTH = 2000  # with all that it refers to written out


def defined(value: str) -> str:
    value = value.strip()
    return "" if value.lower() == "undefined" else value


def text_of(value: str) -> str:
    """Give a string's content, and nothing for any other value. Only a quote is escaped."""
    value = value.strip()
    is_string = len(value) > 1 and value[0] == value[-1] == '"'
    return value[1:-1].replace('\\"', '"') if is_string else ""


def count_of(expression: str, ad: str) -> int | None:
    """Evaluate an expression among an ad's attributes. Give None unless it is a number from 0."""
    if not expression:
        return None
    if expression.isascii() and expression.isdigit() and len(expression) < 10:
        return int(expression)
    lowered = f"\n{ad.lower()}\n"
    attributes, length = {"_result": expression.strip().lower()}, 0
    waiting = ["_result"]
    # An attribute is counted each time that it is referred to, which also ends a circle.
    while waiting:
        value = attributes[waiting.pop()]
        length += len(value)
        if length > MAX_EXPRESSION_LENGTH or (names := _names_in(value)) is None:
            return None
        for name in names:
            if found := attributes.get(name) or _value_in(lowered, name):
                attributes[name] = found
                waiting.append(name)
    return _evaluated(tuple(attributes.items()))


def _value_in(ad: str, name: str) -> str:
    start = ad.rfind(prefix := f"\n{name} = ")
    return ad[start + len(prefix) : ad.index("\n", start + 1)].strip() if start >= 0 else ""


@lru_cache(maxsize=1000)
def _names_in(expression: str) -> tuple[str, ...] | None:
    """Give the attributes that it refers to, or None if it is not safe to evaluate."""
    code = STRING.sub(" ", expression)
    if not PLAIN_SYNTAX.fullmatch(code) or code.count("(") + code.count("{") > MAX_BRACKETS:
        return None
    found = NAME.findall(code)
    if any(is_call and name not in FUNCTIONS for name, is_call in found):
        return None
    return tuple(name for name, is_call in found if not is_call)


@lru_cache(maxsize=1000)
def _evaluated(attributes: tuple[tuple[str, str], ...]) -> int | None:
    try:
        import classad2
    except ImportError:
        return None
    try:
        ad = classad2.ClassAd(
            {name: classad2.ExprTree(OWN_SCOPE.sub("", value)) for name, value in attributes}
        )
        result = ad.eval("_result")
    except (classad2.ClassAdException, ValueError):
        return None
    is_count = type(result) in (int, float) and isfinite(result) and result >= 0
    return int(result) if is_count else None
