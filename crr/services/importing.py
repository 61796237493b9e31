"""Checking a CRR file, previewing it and storing it; also restoring a revision."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.template.defaultfilters import pluralize

from crr.domain import rules, values
from crr.domain.changes import Change
from crr.domain.entries import DEFAULT_VERSION, Document, Version
from crr.domain.reading import read_document
from crr.models import Publication, Revision
from crr.services.planning import Plan
from crr.services.sources import Source
from crr.services.state import state_of
from crr.services.storing import MAX_LOGGED_ROWS
from portal.core.errors import Refusal
from portal.core.models import Site, visible_to_actor
from portal.core.previews import confirm
from portal.core.services.sites import find_or_add_site, find_or_draft_site

MAX_SITES = 200


@dataclass(frozen=True)
class SiteReport:
    """What an import does to one site's document."""

    name: str
    is_new: bool
    changes: list[Change]
    # The version of each draft that is overwritten, since no change shows what was in a draft.
    drafts: dict[str, int]

    def __str__(self) -> str:
        count = len(self.changes)
        site = f"{self.name} (a new site)" if self.is_new else self.name
        return f"{site}: {count or 'no'} change{pluralize(count)}"


@dataclass(frozen=True)
class Report:
    sites: list[SiteReport]
    warnings: list[str]


def check(source: Source) -> tuple[Document, list[str]]:
    """Read a file without touching the database. Gives its content and its warnings."""
    try:
        document = read_document(source.data, _read_site_name)
    except Refusal as refusal:
        raise Refusal(*(f"{source.name}: {fault}" for fault in refusal.faults)) from None
    return document, [warning for entry in document.resources for warning in rules.warnings(entry)]


def import_file(
    source: Source, *, prune: bool = False, dry_run: bool = False, shown: str | None = None
) -> Report:
    """Store all of a file or none of it. `prune` removes the published resources that it lacks.

    With `shown`, the fingerprint of a dry run's report, any other outcome is a `Conflict`.
    """
    document, warnings = check(source)
    by_site = defaultdict(list)
    for entry in document.resources:
        by_site[entry.site.lower()].append(entry)
    if not by_site:
        raise Refusal(f"{source.name}: there is no resource in it, so it names no site")
    if len(by_site) > MAX_SITES:
        raise Refusal(f"{source.name}: more than {MAX_SITES} sites, the limit for a CRR file")
    plans = [
        Plan(
            find_or_draft_site(entries[0].site),
            Document(entries, document.own_keys),
            lacking="delete" if prune else "keep",
        )
        for _, entries in sorted(by_site.items())  # one order of locks for all importers
    ]
    warnings += _about_new_sites([plan.site for plan in plans if not plan.site.pk])
    if document.version != DEFAULT_VERSION:
        warnings += (_about_address(plan.site, document.version) for plan in plans)
    return _report(plans, warnings) if dry_run else _carry_out(plans, warnings, shown)


def restore_revision(
    revision: Revision, *, dry_run: bool = False, shown: str | None = None
) -> Report:
    """Publish a revision's content again. Resources that it lacks become drafts."""
    plans = [Plan(revision.site, read_document(revision.text.encode()), lacking="withdraw")]
    return _report(plans, []) if dry_run else _carry_out(plans, [], shown)


def _report(plans: list[Plan], warnings: list[str]) -> Report:
    sites = [
        SiteReport(p.site.name, not p.site.pk, p.changes, {d.name: d.version for d in p.drafts})
        for p in plans
    ]
    return Report(sites, [*warnings, *(warning for plan in plans for warning in plan.warnings())])


def _carry_out(plans: list[Plan], warnings: list[str], shown: str | None) -> Report:
    in_bulk = _is_large(plans)  # which also works out the rows, before anyone has to wait
    with transaction.atomic():
        publications = [
            Publication.objects.lock(plan.site.pk or find_or_add_site(plan.site.name).pk)
            for plan in plans
        ]
        for index, publication in enumerate(publications):
            if state_of(publication.site) != plans[index].state:
                plans[index] = plans[index].again(publication.site)
                in_bulk = _is_large(plans)
        report = _report(plans, warnings)
        confirm(shown, report)
        for plan, publication in zip(plans, publications, strict=True):
            plan.carry_out(publication, in_bulk=in_bulk)
    return report


def _is_large(plans: list[Plan]) -> bool:
    return sum(plan.writes.row_count for plan in plans) > MAX_LOGGED_ROWS


def _about_new_sites(new: list[Site]) -> Iterator[str]:
    for site in new:
        names = visible_to_actor(Site.objects.all()).values_list("name", flat=True)
        for name in get_close_matches(site.name, list(names), n=1, cutoff=0.9):
            yield f'site "{site.name}" is new, but "{name}" exists; is one of them misspelt?'


def _about_address(site: Site, version: Version) -> str:
    return (
        f"this file has the keys of form {version}, so give CRIC the address "
        f"/crr/{site.name}.json?version={version}; without the version, form {DEFAULT_VERSION} "
        "is served"
    )


def _read_site_name(value: Any) -> str:
    try:
        return Site._meta.get_field("name").clean(values.name(value), None)
    except ValidationError as error:
        raise Refusal(f"{values.shown(value)}: {error.messages[0]}") from None
