"""How a document fits into what a site has stored."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Literal

from crr.domain.changes import compare
from crr.domain.entries import Document
from crr.domain.folding import unfolded, unlisted_removals
from crr.domain.values import shown
from crr.domain.writing import write_document
from crr.models import Publication, Resource
from crr.services.state import state_of
from crr.services.storing import Writes
from portal.core.models import Site

Fate = Literal["keep", "withdraw", "delete"]


class Plan:
    """A document's changes, worked out with no lock. `state` tells whether they are stale."""

    def __init__(self, site: Site, document: Document, *, lacking: Fate) -> None:
        """Work out the changes. `lacking` is the fate of published resources not in the file."""
        self.site, self.document, self.fate = site, document, lacking
        self.state = state_of(site)
        rows = Resource.objects.filter(site=site.pk).with_parts() if site.pk else []
        self.stored = {row.name: row for row in rows}
        entries = {name: row.as_entry() for name, row in self.stored.items()}
        self.given = {}
        for entry in (replace(entry, site=site.name) for entry in document.resources):
            had = entries.get(entry.name)
            self.given[entry.name] = unfolded(entry, had) if had else entry

        keeps = lacking == "keep"
        self.own_keys = (self.state.own_keys if keeps else {}) | document.own_keys
        self.drafts = [r for r in self.stored.values() if r.is_draft and r.name in self.given]
        published = {n: entries[n] for n, row in self.stored.items() if not row.is_draft}
        self.lacking = set() if keeps else published.keys() - self.given.keys()
        then = (published if keeps else {}) | self.given
        after = [then[name] for name in self._order() if name in then]
        self.changes = compare(
            write_document(Document(list(published.values()), self.state.own_keys)),
            write_document(Document(after, self.own_keys)),
        )
        for name, entry in published.items():
            self.changes += unlisted_removals(self.given.get(name, entry), entry)

    def again(self, site: Site) -> "Plan":
        return Plan(site, self.document, lacking=self.fate)

    def warnings(self) -> Iterator[str]:
        for draft in self.drafts:
            yield f'resource "{draft.name}" replaces the draft of that name'
        for key in sorted(self.own_keys.keys() - self.document.own_keys.keys()):
            yield (
                f"the top-level key {shown(key)} is not in the file, but stays published; "
                f"it can be removed on the page of {self.site}'s publication"
            )

    @cached_property
    def writes(self) -> Writes:
        writes = Writes()
        for position, name in enumerate(self._order() if self.changes else (), start=1):
            resource = self.stored.get(name) or Resource()
            if name in self.given:
                writes.save(resource, self.given[name], position=position, is_draft=False)
            elif name not in self.lacking:
                writes.save(resource, position=position)
            elif self.fate == "withdraw":
                writes.save(resource, position=position, is_draft=True)
            else:
                writes.delete(resource)
        return writes

    def carry_out(self, publication: Publication, *, in_bulk: bool) -> None:
        if self.changes:
            publication.own_keys = self.own_keys
            publication.note_change()
            self.writes.carry_out(publication.site, in_bulk=in_bulk)

    def _order(self) -> list[str]:
        """Put the file's resources, in its order, in the places that they had, then last."""
        incoming = iter(self.given)
        return [
            *(next(incoming) if name in self.given else name for name in self.stored),
            *incoming,
        ]
