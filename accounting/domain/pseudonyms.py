"""Putting pseudonyms in the place of people's names, in a way that can be undone."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

PREFIX, DIGITS = "erased-", 12
PSEUDONYM = re.compile(rf"{PREFIX}[0-9a-f]{{{DIGITS}}}(?:-cn)?(?:-json)?")

_PROXY = re.compile(r"(?:/CN=(?:proxy|limited proxy|[0-9]+))*+$")
_COMMON_NAME = re.compile(r"CN=([^/,]*[^\W\d][^/,]*)")
_BETWEEN_PARTS = re.compile(r"\s*[/,]\s*(?=[A-Za-z]+\s*=)")
_QUOTED = re.compile(r"""(?<!\w)('|")(.*?)\1(?!\w)""")
_NAME_FIELDS = ("user", "dn", "local_user")  # of accounts and identities


class Alias(NamedTuple):
    name: str  # a DN, a token's subject or a user name
    pseudonym: str


class ErasedNames:
    """False if there are none."""

    def __init__(self, aliases: Iterable[Alias]) -> None:
        self._pseudonyms = dict(aliases)

    def __bool__(self) -> bool:
        return bool(self._pseudonyms)

    def hide(self, name: str) -> str:
        """Hide a whole name. What a proxy adds to a DN stays."""
        if name in self._pseudonyms or "/CN=" not in name:
            return self._pseudonyms.get(name, name)
        for dn, pseudonym in self._pseudonyms.items():
            if name.startswith(dn) and _PROXY.match(name, len(dn)):
                return pseudonym + name[len(dn) :]
        return name

    def hide_fields(self, row: Mapping[str, Any]) -> dict[str, str]:
        """Give those fields of an account or an identity that must change."""
        hidden = {field: self.hide(row[field]) for field in _NAME_FIELDS if field in row}
        # A fair-share path may end in its user's name. Its other parts give the VO, and so stay.
        path, bar, last = row.get("charged_group", "").rstrip("/").rpartition("/")
        if last and last == row["user"]:
            start = path + bar
            hidden["charged_group"] = (
                start + hidden["user"] + row["charged_group"][len(start + last) :]
            )
        return {field: text for field, text in hidden.items() if text != row[field]}

    def hide_in_text(self, text: str) -> str:
        """Hide the names, and a DN's common name, wherever they stand as words of their own."""
        return self._words.sub(lambda word: self._traces[word[0]], text) if self else text

    def hide_in_rejection(self, text: str, reason: str) -> tuple[str, str]:
        """A reason may quote a piece of the record, and so only a piece of a name."""
        hidden, reason = self.hide_in_text(text), self.hide_in_text(reason)
        if hidden != text:
            reason = _QUOTED.sub(lambda piece: piece[0] if piece[2] in hidden else "'…'", reason)
        return hidden, reason

    def reveal(self, text: str) -> str:
        return PSEUDONYM.sub(lambda word: self._names.get(word[0], word[0]), text)

    @cached_property
    def _names(self) -> dict[str, str]:
        names = {pseudonym: name for name, pseudonym in self._pseudonyms.items()}
        common = {f"{key}-cn": common_name(name) for key, name in names.items()}
        plain = {key: name for key, name in (common | names).items() if name}
        return {f"{key}-json": as_in_json(name) for key, name in plain.items()} | plain

    @cached_property
    def _traces(self) -> dict[str, str]:
        return {name: pseudonym for pseudonym, name in self._names.items()}

    @cached_property
    def _words(self) -> re.Pattern[str]:
        longest_first = "|".join(map(re.escape, sorted(self._traces, key=len, reverse=True)))
        return re.compile(rf"(?:(?<![\w-])|(?=/))(?:{longest_first})(?![\w-]|\.\w)")


def common_name(dn: str) -> str:
    """Give the part of a DN that names the person, or nothing for any other name."""
    names = _COMMON_NAME.findall(dn[: _proxy_start(dn)])
    return names[-1 if dn.startswith("/") else 0].strip() if names else ""


def as_in_json(name: str) -> str:
    return json.dumps(name)[1:-1]


def is_same_dn(one: str, other: str) -> bool:
    """Compare two DNs, which may be in either letter case, and with slashes or with commas."""
    return _parts_of(one) == _parts_of(other)


def _parts_of(dn: str) -> list[str]:
    return sorted(
        re.sub(r"\s*=\s*", "=", part) for part in _BETWEEN_PARTS.split(dn.lower()) if part
    )


def _proxy_start(dn: str) -> int:
    found = _PROXY.search(dn)
    return found.start() if found else len(dn)
