"""Tells cheaply whether a site's CRR has changed, so that slow reading needs no lock."""

from typing import NamedTuple

from crr.domain.entries import Json
from crr.models import Publication, Resource
from portal.core.models import Site


class State(NamedTuple):
    site_name: str
    own_keys: Json
    versions: dict[int, int]  # by resource; each covers the resource's parts


def state_of(site: Site) -> State:
    stored = Publication.objects.filter(site=site.pk).values_list("site__name", "own_keys").first()
    versions = Resource.objects.filter(site=site.pk).order_by().values_list("pk", "version")
    site_name, own_keys = stored or (site.name, {})
    return State(site_name, own_keys, dict(versions))
