"""Storing the summaries that APEL's client, ARC or KAPEL published, and removing them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import Count, QuerySet, Sum

from accounting.apel.unwanted import take_back_unwanted
from accounting.domain.attribution import machine_of
from accounting.domain.columns import objects, transposed
from accounting.models import ReportedSummary
from accounting.reported.domain.fields import Reported
from accounting.reported.domain.files import read_summaries
from accounting.sql import bulk
from portal.core.errors import Refusal
from portal.core.locks import exclusive
from portal.core.models import Change, Site
from portal.core.previews import confirm
from portal.core.services.sites import find_or_add_site
from portal.core.text import storable

LOCK = "accounting.reported"
MAX_BYTES = 100_000_000
MAX_SUMMARIES = 100_000
MAX_SITES = 500
COLUMNS = Reported._fields[2:]  # all but the site's name and the former key
# Beside its messages, a dirq folder may hold locks, unfinished files and notes of their senders.
NOT_MESSAGES = ("*.lck", "*.tmp", ".*", "signer", "empaid", "error")

NamedFile = tuple[str, IO[bytes]]


class SiteImport(NamedTuple):
    name: str
    is_new: bool
    months: list[str]
    added: int
    replaced: int
    unchanged: int


class _Plan(NamedTuple):
    result: SiteImport
    new: list[tuple[Any, ...]]  # rows of COLUMNS
    outdated: list[int]


class ReportedMonth(NamedTuple):
    month: date
    ce: str
    summaries: int
    jobs: int


def files_under(paths: Iterable[Path]) -> Iterator[NamedFile]:
    """Open each file, a folder's in the order of their names, which in a dirq is that of age."""
    for path in paths:
        files = [path]
        if path.is_dir():
            found = (each for each in path.rglob("*") if not any(map(each.match, NOT_MESSAGES)))
            if not (files := sorted(filter(Path.is_file, found))):
                raise Refusal(f"{path}: the folder is empty. SSM removes what it has sent.")
        for each in files:
            with each.open("rb") as file:
                yield str(each), file


def import_summaries(files: Iterable[NamedFile], *, dry_run: bool = False) -> list[SiteImport]:
    """Store all of the files or nothing. A later summary replaces the earlier one of its key."""
    by_site = _read(files)
    with exclusive(LOCK):
        plans = [_plan(summaries) for summaries in by_site]
        with transaction.atomic():
            for plan in plans:
                if plan.new and not dry_run:
                    _store(plan)
    for site in Site.objects.filter(name__in=[] if dry_run else [p.result.name for p in plans]):
        take_back_unwanted(site.pk)
    return [plan.result for plan in plans]


def reported_months(site: Site, month: date | None, ce: str) -> list[ReportedMonth]:
    """What `remove_summaries` would remove."""
    rows = chosen_summaries(site, month, ce).values_list("month", "ce").order_by("month", "ce")
    return list(map(ReportedMonth._make, rows.annotate(Count("pk"), Sum("jobs"))))


def remove_summaries(
    site: Site, month: date | None = None, ce: str = "", shown: str | None = None
) -> int:
    """Remove a site's reported summaries, or those of one month or CE, and give their number.

    With `shown`, the fingerprint of a preview's `reported_months`, any others are a `Conflict`.
    """
    with exclusive(LOCK), transaction.atomic():
        confirm(shown, reported_months(site, month, ce))
        if removed := chosen_summaries(site, month, ce).delete()[0]:
            which = f"{ce or 'every CE'}, {f'{month:%Y-%m}' if month else 'every month'}"
            Change.record(site, {"reported summaries": (f"{removed:,} of {which}", "removed")})
    return removed


def chosen_summaries(site: Site, month: date | None, ce: str) -> QuerySet[ReportedSummary]:
    given: dict[str, Any] = {"month": month and month.replace(day=1), "ce": machine_of(ce)}
    return site.reported_summaries.filter(**{name: value for name, value in given.items() if value})


def _read(files: Iterable[NamedFile]) -> list[list[Reported]]:
    """Each site's latest summary of each key."""
    latest: dict[tuple[str, str], Reported] = {}
    room, name = MAX_BYTES, ""
    for given_name, file in files:
        name, content = storable(given_name), file.read(room + 1)
        if (room := room - len(content)) < 0:
            raise _too_much(name, f"{MAX_BYTES // 10**6} MB")
        for summary in read_summaries(name, content):
            latest[summary.site.lower(), summary.key] = summary
            if len(latest) > MAX_SUMMARIES:
                raise _too_much(name, f"{MAX_SUMMARIES:,} summaries")
    by_site = defaultdict(list)
    for (site, _), summary in latest.items():
        by_site[site].append(summary)
    if len(by_site) > MAX_SITES:
        raise _too_much(name, f"{MAX_SITES} sites")
    if not by_site:
        raise Refusal(f"{name}: there is no summary in it, only a header or sync records.")
    return list(by_site.values())


def _too_much(name: str, limit: str) -> Refusal:
    return Refusal(f"{name}: one import takes up to {limit}. Import the rest separately.")


def _plan(summaries: list[Reported]) -> _Plan:
    name = summaries[0].site
    is_new = not Site.objects.filter(name__iexact=name).exists()
    with transaction.atomic():  # refuses a name, or a site, that this user may not have
        site = find_or_add_site(name)
        transaction.set_rollback(True)
    months = sorted({summary.month for summary in summaries})
    rows = ReportedSummary.objects.filter(site__name=site.name, month__in=months)
    stored = {row[0]: row for row in rows.values_list(*COLUMNS, "pk").iterator()}
    new, outdated, added, unchanged = [], [], 0, 0
    for summary in summaries:
        row = summary[2:]
        earlier = stored.get(summary.key) or stored.pop(summary.former_key, ())
        added += not earlier
        unchanged += earlier[1:-1] == row[1:]  # though it may move from its former key
        if earlier[:-1] != row:
            new.append(row)
            outdated += earlier[-1:]
    # In the order of the table's index, which takes them sooner so.
    new.sort(key=lambda row: (row[1], row[0]))
    labels = [f"{month:%Y-%m}" for month in months]
    replaced = len(summaries) - added - unchanged
    result = SiteImport(site.name, is_new, labels, added, replaced, unchanged)
    return _Plan(result, new, sorted(outdated))


def _store(plan: _Plan) -> None:
    result, new, outdated = plan
    site = find_or_add_site(result.name)
    bulk.delete_each(ReportedSummary, np.array(outdated))
    columns = {name: objects(values) for name, values in transposed(COLUMNS, new).items()}
    bulk.insert(ReportedSummary, columns, site_id=site.pk)
    counts = f"{result.added:,} added, {result.replaced:,} replaced"
    Change.record(site, {"reported summaries": (None, counts)})
