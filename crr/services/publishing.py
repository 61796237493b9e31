"""Making each site's public document from its resources."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from crr.domain.changes import compare
from crr.domain.entries import DEFAULT_VERSION, VERSIONS, Document, Json, Version
from crr.domain.writing import to_text, write_document
from crr.models import Publication, Resource, Revision
from crr.services import public_files
from crr.services.state import state_of
from portal.core.errors import Refusal
from portal.core.locks import exclusive
from portal.core.models import Site
from portal.core.services.sites import default_site

FILES_LOCK = "crr:files"


class _Edition:
    """A site's documents, made without its lock. `state` tells whether they are stale."""

    def __init__(self, site: Site) -> None:
        self.state = state_of(site)
        self.time = timezone.now().replace(microsecond=0)
        resources = Resource.objects.filter(site=site.pk).published().with_parts()
        document = Document([resource.as_entry() for resource in resources], self.state.own_keys)
        self.revision = _next_revision(site, write_document(document), self.time)
        self.files = {
            version: to_text(write_document(document, version, int(self.time.timestamp()))).encode()
            for version in VERSIONS
        }


def publish(site: Site) -> Revision:
    """Write the site's files from what is stored now. Call it outside any transaction."""
    with _writing_files():
        edition = _Edition(site)
        with transaction.atomic():
            publication = Publication.objects.lock(site.pk)
            if state_of(site) != edition.state:
                edition = _Edition(site)
            if edition.revision.pk is None:
                edition.revision.authors = ", ".join(publication.unpublished_by)
                edition.revision.save()
            for version, content in edition.files.items():
                # The name as it is under the lock: the caller's copy may predate a renaming.
                public_files.write(publication.site.name, version, content)
            publication.published_at = edition.time
            publication.unpublished_since, publication.unpublished_by = None, []
            publication.save()
        _tidy()
    return edition.revision


def ensure_published(site: Site) -> None:
    """Publish at once if a change is waiting or a file is missing."""
    up_to_date = Publication.objects.filter(site=site, unpublished_since=None).exists()
    if not (up_to_date and all(path.exists() for path in public_files.all_paths(site.name))):
        publish(site)
    else:
        tidy()  # the link to the default site may be what is missing


def export(site: Site, version: Version = DEFAULT_VERSION) -> str:
    """The site's document, exactly as it is downloaded."""
    ensure_published(site)
    return public_files.read(site.name, version).content.decode()


def tidy() -> None:
    """Remove the files of renamed and deleted sites, and point /crr.json at the right one."""
    with _writing_files():
        _tidy()


def freshness(sites: QuerySet[Site]) -> list[Publication]:
    """Each site's `published_at`, `unpublished_since` and `problem`, in one query."""
    return [
        getattr(site, "publication", None) or Publication(site=site)
        for site in sites.select_related("publication")
    ]


def _tidy() -> None:
    public_files.remove_all_but(list(Site.objects.values_list("name", flat=True)))
    default = default_site()
    public_files.link_default(default.name if default else None)


@contextmanager
def _writing_files() -> Iterator[None]:
    try:
        with exclusive(FILES_LOCK):
            yield
    except OSError as error:
        raise Refusal(
            f"The CRR document cannot be written under PORTAL_DATA_DIR/public: {error.strerror}. "
            "Changes are saved, and the last document is served until this is mended."
        ) from error


def _next_revision(site: Site, document: Json, now: datetime) -> Revision:
    """The last revision if the document is the same, or else a new one, not yet saved."""
    last = Revision.objects.filter(site=site.pk).first()
    changes = compare(last.document if last else {}, document)
    if last and not changes:
        return last
    summary = f"{changes[0].action} {changes[0].place}" if changes else "no resources"
    return Revision(
        site_id=site.pk,
        number=last.number + 1 if last else 1,
        published_at=now,
        summary=f"{summary}, and {len(changes) - 1} more" if changes[1:] else summary,
        text=json.dumps(document, ensure_ascii=False),
    )
