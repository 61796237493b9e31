"""Storing what a collected site answered."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.db import transaction
from django.utils import timezone

from crr.domain.syntax import MAX_BYTES
from portal.core.downloads import Reply
from portal.core.errors import Refusal
from portal.core.text import as_sentence, storable
from portal.federations.domain.crr_files import read_declaration
from portal.federations.models import CollectedCrr, CollectedSite, CollectedUsage, CollectedWork

USAGE_ROUTE = "/api/v1/pledges/delivery/"
MAX_ERROR_LENGTH = 1000


@dataclass(frozen=True, eq=False)
class Question:
    """What a site is asked for: its CRR file or its usage."""

    site: CollectedSite
    part: CollectedCrr | CollectedUsage

    @property
    def url(self) -> str:
        if isinstance(self.part, CollectedCrr):
            return self.site.crr_url
        query = urlencode({"site": self.site.name})
        return f"{self.site.portal_url.rstrip('/')}{USAGE_ROUTE}?{query}"

    def __str__(self) -> str:
        return f"{self.site.name} {self.url}"


def store_reply(question: Question, reply: Reply) -> None:
    """Store a site's reply. One that is not valid is refused, and nothing of it is stored."""
    fields: dict[str, Any] = {"collected_at": timezone.now(), "error": ""}
    work = None
    if reply.data is not None:
        fields |= {"question": str(question), "etag": reply.etag}
        fields |= {"last_modified": reply.last_modified}
        if isinstance(question.part, CollectedCrr):
            fields |= read_declaration(reply.data, question.site.name)
        else:
            fields["pledges"], work = _usage(reply.data, question.site.name)
            _refuse_if_emptied(question.site, work)
    with transaction.atomic():
        part = _update(question, **fields)
        if isinstance(part, CollectedUsage) and work is not None:
            part.work.all().delete()
            CollectedWork.objects.bulk_create(CollectedWork(usage=part, **row) for row in work)


@transaction.atomic
def store_fault(question: Question, refusal: Refusal) -> str:
    """Store why a download failed, and return that text. The last good data stays."""
    error = storable(" ".join(map(as_sentence, refusal.faults[:3])))[:MAX_ERROR_LENGTH]
    _update(question, error=error)
    return error


def _update(question: Question, /, **fields: Any) -> CollectedCrr | CollectedUsage | None:
    """Store a part's fields, unless the site was removed or changed during the download."""
    site = question.site
    same = {name: getattr(site, name) for name in ("pk", "name", "crr_url", "portal_url")}
    if not CollectedSite.objects.filter(**same).order_by().select_for_update():
        return None
    return type(question.part).objects.update_or_create(site=site, defaults=fields)[0]


def _refuse_if_emptied(site: CollectedSite, work: list[dict[str, Any]]) -> None:
    """A portal that was set up anew answers properly, but has lost the site's past."""
    had_work = CollectedWork.objects.filter(usage__site=site, delivered_hours__gt=0).exists()
    if had_work and not any(row["delivered_hours"] or row["unsent_hours"] for row in work):
        raise Refusal(
            "It now answers with no work at all. If that is right, save the site once with no "
            "portal's address, which drops its earlier work."
        )


def _usage(data: bytes, site: str) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    # Loaded late: pydantic would slow the start of every command.
    from portal.federations.domain.usage_replies import read_usage

    if len(data) > MAX_BYTES:
        raise Refusal(f"The usage is larger than {MAX_BYTES // 1_000_000} MB.")
    reply = read_usage(data, site)
    return [dict(pledge) for pledge in reply.pledges], [dict(row) for row in reply.work]
