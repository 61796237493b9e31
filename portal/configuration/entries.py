"""The file's objects, checked for their shape and their fields' names, with secrets filled in."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from rest_framework import serializers

from portal.configuration.document import MAX_BYTES
from portal.configuration.kind import Kind
from portal.core.errors import Refusal
from portal.core.yaml_guard import Value

MAX_OBJECTS = 10_000
MAX_REFERENCES = 10_000  # names in lists, each of which is looked up
MAX_FAULTS_SHOWN = 50
ANCHOR_PREFIX = "x-"  # a key that starts so is ignored, and can hold anchors


@dataclass
class Entry:
    """One object of the file; the file itself is an entry with no fields."""

    line: int
    place: str
    fields: dict[str, Any] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    children: dict[Kind, list["Entry"]] = field(default_factory=dict)

    def fault(self, cause: str, name: str = "") -> str:
        parts = [f"line {self.lines.get(name, self.line)}", self.place, name, cause]
        return ": ".join(filter(None, parts))


def place_of(kind: Kind, key: Sequence[object], parent_place: str) -> str:
    """Such as `sites[EXAMPLE-SITE].pledges[atlas, 2026]`."""
    label = ", ".join(str(part)[:60] for part in key if part not in (None, ""))
    name = f"{kind.name}[{label}]" if label else kind.name
    return f"{parent_place}.{name}" if parent_place else name


class EntryReader:
    """With no `folder`, the file is not the server's own, and may not refer to what is on it."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.faults: list[str] = []
        self.objects = self.references = 0

    def read(self, document: Value, kinds: Sequence[Kind]) -> Entry:
        if not isinstance(document.content, dict):
            names = ", ".join(kind.name for kind in kinds)
            raise Refusal(f"line {document.line}: The file must start with one of: {names}.")
        root = Entry(document.line, "")
        self._fill(root, document.content, None, kinds)
        if self.faults:
            raise Refusal(*self.faults)
        return root

    def _fill(
        self, entry: Entry, values: dict[str, Value], kind: Kind | None, kinds: Sequence[Kind]
    ) -> None:
        children = {child.name: child for child in kinds}
        fields = kind.fields if kind else {}
        for name, value in values.items():
            entry.lines[name] = value.line
            try:
                if name in children:
                    entry.children[children[name]] = self._list(children[name], value, entry)
                elif kind and name in fields:
                    entry.fields[name] = self._field(kind, name, value.plain())
                elif not name.startswith(ANCHOR_PREFIX):
                    is_shown = len(self.faults) < MAX_FAULTS_SHOWN  # a hint is slow to find
                    raise Refusal(_unknown(name, [*fields, *children] if is_shown else []))
            except Refusal as refusal:
                self.faults.append(entry.fault(str(refusal), name[:60]))
        # In the table's order, in which an object comes after those that it names.
        entry.children = {each: entry.children[each] for each in kinds if each in entry.children}

    def _list(self, kind: Kind, value: Value, parent: Entry) -> list[Entry]:
        if value.content is None:
            return []
        items = value.content if kind.key else [value]
        if not isinstance(items, list):
            raise Refusal("This is a list. Start each of its items with a dash.")
        self.objects += len(items)
        if self.objects > MAX_OBJECTS:
            raise Refusal(f"The file has more than {MAX_OBJECTS:,} objects.")
        return [self._entry(kind, item, parent) for item in items]

    def _entry(self, kind: Kind, item: Value, parent: Entry) -> Entry:
        if kind.may_be_a_name and isinstance(item.content, str):
            item = Value(item.line, {kind.key[0]: item})
        if not isinstance(item.content, dict):
            example = f"{{{next(iter(kind.fields))}: ...}}"
            shape = f"Each item is fields such as {example}" if kind.key else f"Write {example}"
            raise Refusal(f"{shape}, which line {item.line} is not.")
        given = [item.content[name].content for name in kind.key if name in item.content]
        key = [part for part in given if isinstance(part, str)]
        entry = Entry(item.line, place_of(kind, key, parent.place))
        self._fill(entry, item.content, kind, kind.children)
        return entry

    def _field(self, kind: Kind, name: str, value: Any) -> Any:
        target = kind.fields[name]
        if isinstance(target, serializers.ManyRelatedField):
            self.references += len(value) if isinstance(value, list) else 0
            if self.references > MAX_REFERENCES:
                raise Refusal(f"The file's lists name more than {MAX_REFERENCES:,} objects.")
            return [] if value is None else value
        if not isinstance(target, serializers.CharField):
            return value
        if self.folder is None and (isinstance(value, dict) or (target.write_only and value)):
            raise _only_by_command([name, *kind.need_secret] if target.write_only else [name])
        if self.folder and isinstance(value, dict):
            return _referred_text(value, self.folder)
        if target.write_only and value:
            raise Refusal("Keep a secret out of the file. Write {env: NAME} or {file: PATH}.")
        if isinstance(value, list) and name in kind.separators:
            if not all(isinstance(item, str) for item in value):
                raise Refusal("Each item must be text. Put quotes around it.")
            return kind.separators[name].join(value)
        return "" if value is None else value


def _only_by_command(names: list[str]) -> Refusal:
    return Refusal(
        "Only the command site-portal config_apply takes a secret, {env: NAME} or {file: PATH}. "
        f"Use that, or leave out {' and '.join(names)} and then fill in the object's own page."
    )


def _referred_text(reference: dict[str, Any], folder: Path) -> str:
    match list(reference.items()):
        case [("env", str(name))]:
            text, origin = os.environ.get(name, ""), f"The environment variable {name}"
        case [("file", str(name))]:
            text, origin = _file_text(folder / name), f"The file {name}"
        case _:
            raise Refusal("Write {env: NAME} or {file: PATH}.")
    if not text.strip():
        raise Refusal(f"{origin} is empty or not set.")
    # The line break that ends a one-line file is no part of a password.
    line = text.rstrip("\n")
    return text if "\n" in line else line


def _file_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as stream:
            return stream.read(MAX_BYTES)  # more than any field takes
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}.") from None
    except ValueError:
        raise Refusal(f"{path} is not UTF-8 text.") from None


def _unknown(name: str, known: Collection[str]) -> str:
    if close := get_close_matches(name[:60].lower(), known, n=1):
        return f"There is no such field. Did you mean {close[0]}?"
    return f"There is no such field. These are known here: {', '.join(known)}."
