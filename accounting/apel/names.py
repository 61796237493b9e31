"""The names that APEL has of a month, where the portal has pseudonyms.

APEL files a record under its user's name. So a month must go again with the names that it went
with, and they must be masked wherever its records are shown.
"""

import re
from collections.abc import Callable
from functools import cache
from html import unescape

from accounting.apel.domain.policy import WITHHELD
from accounting.apel.domain.rows import USER_FIELDS, Row
from accounting.apel.domain.wire import wire_text
from accounting.domain.pseudonyms import PREFIX, Alias, ErasedNames
from accounting.models import Erasure, FrozenNames, Month, Publication
from accounting.models.erasures import pseudonym_of

_FIELD = f"(?:{'|'.join(USER_FIELDS)})"
_IN_A_LINE = re.compile(f"^({_FIELD}: )(.+)", re.MULTILINE)
_IN_XML = re.compile(f"(<urf:{_FIELD}[^<>]*>)([^<]+)")


def name_at_apel(month: Month, last: Publication | None) -> Callable[[str], str]:
    """Give the function that turns a pseudonym into the name that this month went with, if any."""

    @cache
    def kept() -> ErasedNames:
        if not last:
            return ErasedNames([])
        frozen = FrozenNames.objects.filter(month=month).first()
        aliases = [Alias(name, key) for key, name in frozen.by_pseudonym.items()] if frozen else []
        for erasure in Erasure.objects.filter(site=month.site_id):
            if erasure.sent_months.get(month.label) == Erasure.mark_of(last):
                aliases.append(erasure.alias)
        return ErasedNames(aliases)

    return lambda name: kept().reveal(name) if name.startswith(PREFIX) else name


def names_in_ledger(last: Publication) -> set[str]:
    """Give those under which APEL has summaries of the month, as `folded` spells them."""
    of_jobs = {user for _, user, *_ in last.ledger.get("job_keys", [])}
    rows = last.ledger.get("summaries", [])
    return of_jobs | {row["GlobalUserName"].lower() for row in rows if row["GlobalUserName"]}


def folded(name: str) -> str:
    """Spell a name as APEL compares it."""
    return (wire_text(name) or "").lower()


class Mask:
    """Hides the erased names in a month's records, and every name once the month is frozen."""

    def __init__(self, month: Month) -> None:
        aliases = (erasure.alias for erasure in Erasure.objects.filter(site=month.site_id))
        self._erased = ErasedNames(Alias(wire_text(name) or name, key) for name, key in aliases)
        self._is_frozen = month.frozen

    def row(self, row: Row) -> Row:
        return row | {field: self._hide(row[field]) for field in USER_FIELDS if row.get(field)}

    def text(self, message: str) -> str:
        def in_xml(found: re.Match[str]) -> str:
            hidden = self._hide(name := unescape(found[2]))
            return found[0] if hidden == name else found[1] + hidden

        return _IN_XML.sub(in_xml, _IN_A_LINE.sub(lambda x: x[1] + self._hide(x[2]), message))

    def _hide(self, name: str) -> str:
        name = self._erased.hide(name)
        is_shown = not self._is_frozen or name == WITHHELD or name.startswith(PREFIX)
        return name if is_shown else pseudonym_of(name)
