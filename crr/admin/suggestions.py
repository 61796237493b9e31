"""Links that open a resource's page with a change filled in, for the operator to check and save.

    ?add_share=NAME             a new share of type queue
    ?add_access_point=URL       a new access point, named after its host
    ?add_vo=NAME                one more VO in the resource's list
    ?number_logical_cpus=N      another CPU count

They may be combined, and those that add may be repeated. What the resource has already is ignored.
"""

from typing import Any

from django.http import HttpRequest

from crr.domain.values import distinct
from crr.models import Resource

Initial = dict[str, Any]


def for_resource(request: HttpRequest, resource: Resource | None) -> Initial:
    initial: Initial = {}
    if resource and (vos := _asked(request, "add_vo")):
        initial["assigned_vos"] = distinct([*resource.assigned_vos, *vos], str.casefold)
    if counts := _asked(request, "number_logical_cpus"):
        initial["number_logical_cpus"] = counts[-1]
    return initial


def for_shares(request: HttpRequest, resource: Resource) -> list[Initial]:
    names = _asked(request, "add_share")
    had = {share.name for share in resource.shares.all()} if names else set()
    return [{"name": name, "type": "queue"} for name in names if name not in had]


def for_access_points(request: HttpRequest, resource: Resource) -> list[Initial]:
    urls = _asked(request, "add_access_point")
    had = {url for p in resource.access_points.all() for url in p.endpoint_urls} if urls else set()
    return [{"name": _host(url), "endpoint_urls": [url]} for url in urls if url not in had]


def _host(url: str) -> str:
    return url.split("://")[-1].partition("/")[0].partition(":")[0]


def _asked(request: HttpRequest, parameter: str) -> list[str]:
    # Not on a POST: a new row that still equals its initial values would not be saved.
    # The method is the browser's own, as a stale save is answered with a page made as for a GET.
    is_opening = request.META["REQUEST_METHOD"] == "GET"
    return distinct(filter(None, request.GET.getlist(parameter))) if is_opening else []
