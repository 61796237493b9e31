"""What a job's `Requirements` ask of the attributes that the join file gives a VM."""

import re
from typing import NamedTuple

_STRING = r'"(?:[^"\\]|\\.)*"'
_OPERAND = rf"(toLower\s*\(\s*)?({_STRING}|[\w.]+)(?:\s*\))?"
# The last two alternatives step over whole strings and words, so nothing matches inside one.
_COMPARISON = re.compile(
    rf"{_OPERAND}\s*(==|=\?=|\bis\b)\s*{_OPERAND}|{_STRING}|[\w.]+", re.IGNORECASE
)


class Comparison(NamedTuple):
    """Of a machine's attribute with a string."""

    text: str
    minds_case: bool
    lowers_attribute: bool

    def holds_for(self, value: str) -> bool:
        if not self.minds_case:
            return value.lower() == self.text.lower()
        return (value.lower() if self.lowers_attribute else value) == self.text


def comparisons(requirements: str, attribute: str) -> list[Comparison]:
    found = []
    for match in _COMPARISON.finditer(requirements):
        parts = match.groups("")
        left, operator, right = parts[:2], parts[2], parts[3:]
        for (lowers_name, name), (lowers_text, text) in ((left, right), (right, left)):
            if name.lower().removeprefix("target.") == attribute and text.startswith('"'):
                value = text[1:-1].lower() if lowers_text else text[1:-1]
                found.append(Comparison(value, operator != "==", bool(lowers_name)))
    return found


def required_value(requirements: str, attribute: str) -> str:
    """The first string that the expression compares a machine attribute with, in lower case."""
    return next((each.text.lower() for each in comparisons(requirements, attribute)), "")


def mismatch(requirements: str, attribute: str, value: str) -> str:
    """Why a VM that advertises this value would not match, or "" if it would."""
    asked = comparisons(requirements, attribute)
    if not asked or any(each.holds_for(value) for each in asked):
        return ""
    test = f'{attribute} =?= "{asked[0].text}"'
    return f'it asks for {test}, which compares letter case, and VMs have "{value}"'
