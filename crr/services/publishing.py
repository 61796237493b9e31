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
from portal.core.errors import Refusal
from portal.core.locks import exclusive
from portal.core.models import Site

FILES_LOCK = "crr:files"


def _current_document(publication: Publication) -> Document:
    resources = Resource.objects.filter(site=publication.site_id).published().with_parts()
    return Document([resource.as_entry() for resource in resources], publication.own_keys)


def publish(site: Site) -> Revision:
    """Write the site's files from what is stored now. Call it outside any transaction."""
    with _writing_files():
        with transaction.atomic():
            publication = Publication.objects.lock(site.pk)
            document = _current_document(publication)
            now = timezone.now().replace(microsecond=0)
            revision = _keep_revision(publication, write_document(document), now)
            for version in VERSIONS:
                text = to_text(write_document(document, version, int(now.timestamp())))
                # The name as it is under the lock: the caller's copy may predate a renaming.
                public_files.write(publication.site.name, version, text.encode())
            publication.published_at = now
            publication.unpublished_since, publication.unpublished_by = None, []
            publication.save()
        _tidy()
    return revision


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


def default_site() -> Site | None:
    """The site behind /crr.json: the one marked as the default, or else the only one."""
    sites = list(Site.objects.order_by("-is_default")[:2])
    return sites[0] if sites and (sites[0].is_default or len(sites) == 1) else None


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


def _keep_revision(publication: Publication, document: Json, now: datetime) -> Revision:
    last = Revision.objects.filter(site=publication.site_id).first()
    changes = compare(last.document if last else {}, document)
    if last and not changes:
        return last
    summary = f"{changes[0].action} {changes[0].place}" if changes else "no resources"
    return Revision.objects.create(
        site=publication.site,
        number=last.number + 1 if last else 1,
        published_at=now,
        authors=", ".join(publication.unpublished_by),
        summary=f"{summary}, and {len(changes) - 1} more" if changes[1:] else summary,
        text=json.dumps(document, ensure_ascii=False),
    )
