"""Parses YAML that comes from outside, within limits. It imports no framework.

Every value stays text, and the field that receives it decides what it means. So the region NO is
not false, and the project 0123 is not 83. No fault quotes a value, which may be a password.
"""

import codecs
from collections import deque
from typing import Any, NamedTuple

import yaml

from portal.core.errors import Refusal

MAX_DEPTH = 20
MAX_MERGED = 1_000  # mappings, into one
# These two count an alias each time that it is used.
MAX_VALUES = 300_000
MAX_CHARACTERS = 8_000_000

TAG = "tag:yaml.org,2002:"
UNCLOSED_QUOTE = "this quote is not closed."
NO_COLON = "a colon and a space must follow this name."


class Value(NamedTuple):
    line: int
    content: "str | list[Value] | dict[str, Value] | None"

    def plain(self) -> Any:
        if isinstance(self.content, dict):
            return {name: value.plain() for name, value in self.content.items()}
        if isinstance(self.content, list):
            return [value.plain() for value in self.content]
        return self.content


def read_yaml(data: bytes, max_bytes: int) -> Value:
    """Give the one document that `data` holds, as values that know their lines, or refuse it."""
    if len(data) > max_bytes:
        limit = f"{max_bytes // 10**6} MB" if max_bytes >= 10**6 else f"{max_bytes // 1000} kB"
        raise Refusal(f"The file is larger than {limit}.")
    _refuse_tag_directives(data)
    trail = _Trail()
    try:
        trail.follow(data)
        root = yaml.compose(data, yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        raise Refusal(trail.explain(error)) from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise Refusal(f"line {line}: This is not YAML text. Save the file as UTF-8.") from None
    if root is None:
        raise Refusal("The file is empty.")
    return _Expansion().value(root, MAX_DEPTH)


def _refuse_tag_directives(data: bytes) -> None:
    """The parser compares each with all before it, and copies its text wherever it is used."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as the parser decides
    lines = data.decode("utf-16" if is_wide else "utf-8-sig", "replace").splitlines()
    for number, line in enumerate(lines, start=1):
        if line.startswith("%TAG"):
            raise Refusal(f"line {number}: A %TAG directive means nothing here. Remove it.")


class _Trail:
    """What the parser has passed. It notices most typos only in a later line."""

    def __init__(self) -> None:
        self._open: list[Any] = []  # the start of each list and mapping that has not ended
        self._last_two: deque[Any] = deque([None, None], maxlen=2)

    def follow(self, data: bytes) -> None:
        """Refuse what is too deep or too long before the composer, which recurses, meets it."""
        for count, event in enumerate(yaml.parse(data, yaml.CSafeLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                self._open.append(event)
            elif isinstance(event, yaml.CollectionEndEvent):
                self._open.pop()
            self._last_two.append(event)
            if len(self._open) > MAX_DEPTH and event.start_mark:
                raise _too_deep(event.start_mark.line + 1)
            if count > 2 * MAX_VALUES:
                raise Refusal(f"The file has more than {MAX_VALUES:,} values.")

    def explain(self, error: Any) -> str:
        mark, cause = self._typo(error) or (error.problem_mark, _general_advice(error))
        place = f"line {mark.line + 1}, column {mark.column + 1}: " if mark else ""
        return f"{place}This is not one YAML document: {cause}"

    def _typo(self, error: Any) -> tuple[Any, str] | None:
        noticed = error.problem_mark.line if error.problem_mark else 0
        before, last = self._last_two
        runs_on = _is_scalar(last) and _line(last) < last.end_mark.line == noticed
        if runs_on and last.style in ("'", '"'):
            return last.start_mark, UNCLOSED_QUOTE
        if error.context == "while scanning a quoted scalar":
            return error.context_mark, UNCLOSED_QUOTE
        if self._open and self._open[-1].flow_style and _line(self._open[-1]) < noticed:
            cause = f"this bracket is not closed, or else line {noticed + 1} has a fault."
            return self._open[-1].start_mark, cause
        if error.context == "while scanning a simple key":
            return error.context_mark, NO_COLON
        # If it follows its own key, the fault is that the next line is indented too far.
        if runs_on and not (_is_scalar(before) and _line(before) == _line(last)):
            return last.start_mark, NO_COLON
        return None


def _is_scalar(event: Any) -> bool:
    return isinstance(event, yaml.ScalarEvent)


def _line(event: Any) -> int:
    return event.start_mark.line


def _general_advice(error: yaml.MarkedYAMLError) -> str:
    # Unlike the Python loader's, the C loader's words never quote the file.
    return (
        f"{error.problem}. Indent with spaces, "
        "and put quotes around a value that has a colon or starts with * or another sign."
    )


def _too_deep(line: int) -> Refusal:
    return Refusal(f"line {line}: This is nested more than {MAX_DEPTH} levels deep.")


class _Expansion:
    """Follows aliases and merges, within the limits."""

    def __init__(self) -> None:
        self.values = self.characters = 0

    def value(self, node: yaml.Node, depth_left: int) -> Value:
        line = node.start_mark.line + 1
        self.values += 1
        self.characters += len(node.value)
        if self.values > MAX_VALUES or self.characters > MAX_CHARACTERS:
            raise Refusal(
                f"line {line}: With its aliases written out, the file has more than "
                f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters."
            )
        if not node.tag.startswith(TAG) or node.tag.startswith(f"{TAG}python"):
            raise Refusal(f"line {line}: A tag means nothing here. Put quotes around the value.")
        if isinstance(node, yaml.ScalarNode):
            return Value(line, None if node.tag == f"{TAG}null" else node.value)
        if not depth_left:
            raise _too_deep(line)
        if isinstance(node, yaml.SequenceNode):
            return Value(line, [self.value(item, depth_left - 1) for item in node.value])
        return Value(line, self._mapping(node, depth_left - 1))

    def _mapping(self, node: yaml.Node, depth_left: int) -> dict[str, Value]:
        own: dict[str, Value] = {}
        merged: list[dict[str, Value]] = []
        for key_node, value_node in node.value:
            line, key = self.value(key_node, depth_left)
            value = self.value(value_node, depth_left)
            if not isinstance(key, str):
                raise Refusal(f"line {line}: A key must be a plain name.")
            if key in own:
                raise Refusal(f"line {line}: {key} is there twice. See line {own[key].line}.")
            if key_node.tag != f"{TAG}merge":
                own[key] = value._replace(line=line)
                continue
            for part in value.content if isinstance(value.content, list) else [value]:
                if not isinstance(part.content, dict):
                    raise Refusal(f"line {line}: Only fields can be merged with <<.")
                if len(merged) == MAX_MERGED:
                    raise Refusal(f"line {line}: << merges more than {MAX_MERGED:,} mappings.")
                merged.append(part.content)
        # The first to give a key wins, and the mapping's own keys come before all.
        return {key: value for part in (*reversed(merged), own) for key, value in part.items()}
