"""Checking a CRR file, previewing it and storing it; also restoring a revision."""

from collections import defaultdict
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.template.defaultfilters import pluralize

from crr.domain import rules, values
from crr.domain.changes import Change, compare
from crr.domain.entries import Document
from crr.domain.reading import read_document
from crr.domain.writing import write_document
from crr.models import Publication, Resource, Revision
from crr.services.editing import store_entry
from crr.services.sources import Source
from portal.core.actor import current_user
from portal.core.errors import Refusal
from portal.core.models import Site, visible_to
from portal.core.services.sites import find_or_add_site


@dataclass(frozen=True)
class SiteReport:
    """What an import does to one site's document."""

    name: str
    is_new: bool
    changes: list[Change]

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


def import_file(source: Source, *, prune: bool = False, dry_run: bool = False) -> Report:
    """Store all of a file or none of it. `prune` removes the published resources that it lacks."""
    document, warnings = check(source)
    if not document.resources:
        raise Refusal(f"{source.name}: there is no resource in it, so it names no site")
    by_site = defaultdict(list)
    for entry in document.resources:
        by_site[entry.site.lower()].append(entry)
    reports = []
    with transaction.atomic():
        known = set(Site.objects.values_list("pk", flat=True))
        for _, entries in sorted(by_site.items()):  # one order of locks for all importers
            site = find_or_add_site(entries[0].site)
            if is_new := site.pk not in known:
                warnings.extend(_near_namesakes(site))
            plan = _Plan(site, Document(entries, document.own_keys), replaces=prune)
            warnings.extend(
                f'resource "{name}" replaces the draft of that name' for name in plan.drafts
            )
            if not dry_run:
                plan.carry_out()
                for resource in plan.lacking:
                    resource.delete()
            reports.append(SiteReport(site.name, is_new, plan.changes))
        transaction.set_rollback(dry_run)
    return Report(reports, warnings)


@transaction.atomic
def restore(revision: Revision, *, dry_run: bool = False) -> list[Change]:
    """Publish a revision's content again. Resources that it lacks become drafts."""
    document = read_document(revision.text.encode())
    plan = _Plan(revision.site, document, replaces=True)
    if not dry_run:
        plan.carry_out()
        for resource in plan.lacking:
            resource.store(is_draft=True)
    return plan.changes


class _Plan:
    """How a document fits into what a site has. Holds the site's lock from the start."""

    def __init__(self, site: Site, given: Document, *, replaces: bool) -> None:
        self.site = site
        self.publication = Publication.objects.lock(site.pk)
        self.given = {entry.name: replace(entry, site=site.name) for entry in given.resources}
        self.stored = {row.name: row for row in Resource.objects.filter(site=site).with_parts()}
        self.own_keys = ({} if replaces else self.publication.own_keys) | given.own_keys

        self.drafts = [n for n, row in self.stored.items() if row.is_draft and n in self.given]
        published = [row for row in self.stored.values() if not row.is_draft]
        others = [row for row in published if row.name not in self.given]
        self.lacking = others if replaces else []
        before = Document([row.as_entry() for row in published], self.publication.own_keys)
        kept = {} if replaces else {row.name: row.as_entry() for row in others}
        entries = kept | self.given
        after = [entries[name] for name in self._order() if name in entries]
        self.changes = compare(
            write_document(before), write_document(Document(after, self.own_keys))
        )

    def _order(self) -> list[str]:
        """The file's resources, in its order, fill the places that they had and then the end."""
        incoming = iter(self.given)
        return [
            *(next(incoming) if name in self.given else name for name in self.stored),
            *incoming,
        ]

    def carry_out(self) -> None:
        if not self.changes:
            return
        self.publication.own_keys = self.own_keys
        self.publication.note_change()
        for position, name in enumerate(self._order(), start=1):
            resource = self.stored.get(name) or Resource(site=self.site)
            if name in self.given:
                store_entry(resource, self.given[name], position=position, is_draft=False)
            else:
                resource.store(position=position)


def _read_site_name(value: Any) -> str:
    try:
        return Site._meta.get_field("name").clean(values.name(value), None)
    except ValidationError as error:
        raise Refusal(f"{values.shown(value)}: {error.messages[0]}") from None


def _near_namesakes(new: Site) -> list[str]:
    user = current_user()
    sites = visible_to(user, Site.objects.all()) if user else Site.objects.all()
    names = sites.exclude(pk=new.pk).values_list("name", flat=True)
    return [
        f'site "{new.name}" is new, but "{name}" exists; is one of them misspelt?'
        for name in get_close_matches(new.name, list(names), n=1, cutoff=0.9)
    ]
