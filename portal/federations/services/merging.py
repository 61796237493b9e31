"""One CRR document for a whole federation."""

import hashlib
import json
from dataclasses import dataclass

from django.core.cache import caches
from django.utils import timezone

from crr.domain.entries import RESOURCES, Version
from crr.domain.writing import to_text
from crr.services import public_files, publishing
from portal.core.models import Site
from portal.federations.domain.crr_files import merge
from portal.federations.models import CollectedCrr, CollectedSite, Federation, Membership
from portal.federations.services.work import members_of


@dataclass(frozen=True)
class MergedDocument:
    content: bytes
    etag: str


def merged_document(federation: Federation, version: Version) -> MergedDocument:
    """Give the federation's document. It is merged again only when a member's has changed."""
    today = timezone.now().date()
    members = [member for member in members_of([federation]) if member.tenure.covers(today)]
    sites = [member.site for member in members if isinstance(member, Membership)]
    own = {site.name: _published(site, version) for site in sites}
    elsewhere = [member for member in members if isinstance(member, CollectedSite)]
    collected = CollectedCrr.objects.filter(site__in=elsewhere).exclude(digest="")
    collected = collected.order_by("site_id")  # so that a newcomer renames nobody's resource
    parts = [
        version,
        [(name, file.etag) for name, file in own.items()],
        list(collected.values_list("site__name", "digest")),
    ]
    etag = f'"{hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]}"'
    cache, key = caches["process"], f"federation-crr:{federation.pk}:{version}"
    document: MergedDocument | None = cache.get(key)
    if document is None or document.etag != etag:
        ours = [(name, json.loads(file.content)[RESOURCES]) for name, file in own.items()]
        stored = collected.values_list("site__name", "versions")
        theirs = [(name, json.loads(versions)[version]) for name, versions in stored]
        document = MergedDocument(to_text(merge(ours + theirs)).encode(), etag)
        cache.set(key, document, timeout=None)
    return document


def _published(site: Site, version: Version) -> public_files.PublicFile:
    try:
        return public_files.read(site.name, version)
    except FileNotFoundError:
        publishing.ensure_published(site)
        return public_files.read(site.name, version)
