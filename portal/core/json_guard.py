"""Parses JSON that comes from outside, within limits. It imports no framework."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from portal.core.errors import Refusal
from portal.core.text import not_text

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class TooManyBytes(Refusal):
    """The input is larger than its limit."""


class NotJson(Refusal):
    """A syntax error. It keeps the decoded text, so that a more lenient parser can try it."""

    def __init__(self, error: json.JSONDecodeError) -> None:
        self.text, self.line, self.cause = error.doc, error.lineno, error.msg.removesuffix(" at")
        super().__init__(f"line {self.line}, column {error.colno}: This is not JSON. {self.cause}.")


class JsonObject(dict[str, Any]):
    """An `object_pairs_hook` that remembers which keys were given more than once."""

    repeated: tuple[str, ...] = ()

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        if len(pairs) > len(self):
            counts = Counter(key for key, _ in pairs)
            self.repeated = tuple(key for key, count in counts.items() if count > 1)


@dataclass(frozen=True)
class JsonGuard:
    """The limits for one kind of input. Sizes are checked before parsing takes up memory."""

    what: str  # such as "a CRR file"
    max_bytes: int
    max_depth: int
    max_values: int | None = None
    max_containers: int | None = None  # objects and lists

    def parse(self, data: bytes, **hooks: Any) -> Any:
        """Give the value that `data` holds, or refuse it. The hooks are those of `json.loads`."""
        self._check_size(data)
        try:
            tree = json.loads(data, **hooks)
        except json.JSONDecodeError as error:
            raise NotJson(error) from None
        except UnicodeDecodeError as error:
            raise not_text(error) from None
        except RecursionError:
            raise self.too_deep() from None
        except ValueError:
            raise Refusal("it holds a number with thousands of digits") from None
        self.check_depth(tree)
        return tree

    def check_depth(self, tree: Any, levels_above: int = 0) -> None:
        """Refuse a tree that is too deep, or would be under so many levels of a larger one."""
        for depth, _ in enumerate(_levels(tree), start=levels_above + 1):
            if depth > self.max_depth:
                raise self.too_deep()

    def too_deep(self) -> Refusal:
        return Refusal(f"nested more than {self.max_depth} levels deep")

    def _check_size(self, data: bytes) -> None:
        limit = f"the limit for {self.what}"
        if len(data) > self.max_bytes:
            raise TooManyBytes(f"larger than {self.max_bytes // 1_000_000} MB, {limit}")
        containers = data.count(b"{") + data.count(b"[")
        if self.max_containers and containers > self.max_containers:
            raise Refusal(f"more than {self.max_containers:,} objects and lists, {limit}")
        if self.max_values and containers + data.count(b",") > self.max_values:
            raise Refusal(f"more than {self.max_values:,} values, {limit}")


def is_storable(text: str) -> bool:
    """Whether every database can store this text. JSON's escapes can spell text that none can."""
    return not _UNSTORABLE.search(text)


def texts_in(tree: Any) -> Iterator[str]:
    """Give every key and every text value of a tree."""
    for level in _levels([tree]):
        for container in level:
            members = (
                (*container, *container.values()) if isinstance(container, dict) else container
            )
            yield from (member for member in members if isinstance(member, str))


def _levels(tree: Any) -> Iterator[list[Any]]:
    """Give the objects and lists of a tree, level by level."""
    members = [tree]
    while level := [member for member in members if isinstance(member, dict | list)]:
        yield level
        members = [m for each in level for m in (each.values() if isinstance(each, dict) else each)]
