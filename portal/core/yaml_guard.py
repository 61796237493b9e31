"""Parses YAML that comes from outside, within limits. It imports no framework.

Every value stays text, and the field that receives it decides what it means. So the region NO is
not false, and the project 0123 is not 83. No fault quotes a value, which may be a password.
"""

import codecs
from typing import Any, NamedTuple

import yaml

from portal.core.errors import Refusal

MAX_DEPTH = 20
MAX_MERGED = 1_000  # mappings, into one
# These two count an alias each time that it is used.
MAX_VALUES = 300_000
MAX_CHARACTERS = 8_000_000

TAG = "tag:yaml.org,2002:"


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
    try:
        _check_shape(data)
        root = yaml.compose(data, yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f"line {mark.line + 1}, column {mark.column + 1}: " if mark else ""
        # Unlike the Python loader's, the C loader's words never quote the file.
        raise Refusal(
            f"{place}This is not one YAML document: {error.problem}. Indent with spaces, "
            "and put quotes around a value that has a colon or starts with * or another sign."
        ) from None
    except yaml.YAMLError:
        raise Refusal("This is not YAML text. Save the file as UTF-8.") from None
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


def _check_shape(data: bytes) -> None:
    """Refuse what is too deep or too long before the composer, which recurses, meets it."""
    depth = 0
    for count, event in enumerate(yaml.parse(data, yaml.CSafeLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH and event.start_mark:
            raise _too_deep(event.start_mark.line + 1)
        if count > 2 * MAX_VALUES:
            raise Refusal(f"The file has more than {MAX_VALUES:,} values.")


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
