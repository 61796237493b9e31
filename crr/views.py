"""The public routes."""

import logging
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import Error as DatabaseFault
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import get_conditional_response
from django.utils.http import parse_http_date
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from crr.domain.entries import DEFAULT_VERSION, VERSIONS, Kind, Version
from crr.domain.schema import json_schema
from crr.models import AccessPoint, Resource, Share
from crr.services import public_files, publishing
from portal.core.errors import Refusal
from portal.core.models import Site
from portal.core.services.sites import default_site

logger = logging.getLogger(__name__)

_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)
_METHODS = "GET, HEAD, OPTIONS"
_PREFLIGHT = {"Allow": _METHODS, "Access-Control-Allow-Headers": "*"}

View = Callable[..., HttpResponse]


def open_document(view: View) -> View:
    """Let pages of any origin read the reply, and hand the view the version that is asked for."""

    @csrf_exempt
    @wraps(view)
    def wrapper(request: HttpRequest, **route: Any) -> HttpResponse:
        query = request.GET if request.META.get("QUERY_STRING") else {}  # parsing none is slow too
        version = query.get("version", DEFAULT_VERSION)
        if request.method not in ("GET", "HEAD"):
            status = 204 if request.method == "OPTIONS" else 405
            response = HttpResponse(status=status, headers=_PREFLIGHT)
        elif version not in VERSIONS:
            response = _error(400, f"The version is one of {', '.join(VERSIONS)}.")
        else:
            response = view(request, version, **route)
        response["Access-Control-Allow-Origin"] = "*"
        return response

    return wrapper


@open_document
def download(request: HttpRequest, version: Version, name: str | None = None) -> HttpResponse:
    """Serve a published file. The database is asked only if there is no such file."""
    try:
        return _serve(request, name, version)
    except FileNotFoundError:
        pass
    try:
        site = Site.once_named(name) if name else default_site()
        if site is None:
            missing = "There is no such site." if name else "There is no site yet."
            return _error(404, f"{missing} The front page lists each site's document.")
        if name and name != site.name:
            return redirect(reverse("crr", args=[site.name], query=request.GET))
        publishing.ensure_published(site)
        return _serve(request, name, version)
    except (DatabaseFault, FileNotFoundError, Refusal) as error:
        logger.error("%s cannot be served: %s", request.path, error)
        return _error(503, "This document is not available now. Try again later.")


def _serve(request: HttpRequest, name: str | None, version: Version) -> HttpResponse:
    gzipped = bool(_ACCEPTS_GZIP.search(request.META.get("HTTP_ACCEPT_ENCODING", "")))
    file = public_files.read(name, version, gzipped=gzipped)
    response = HttpResponse(file.content, "application/json")
    response["ETag"] = file.etag
    response["Last-Modified"] = file.last_modified
    response["Cache-Control"] = "no-cache"
    response["Vary"] = "Accept-Encoding"
    if gzipped:
        response["Content-Encoding"] = "gzip"
    if "HTTP_IF_NONE_MATCH" in request.META or "HTTP_IF_MODIFIED_SINCE" in request.META:
        modified = parse_http_date(file.last_modified)
        return get_conditional_response(request, file.etag, modified, response) or response
    return response


def _error(status: int, detail: str) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status)


@open_document
def schema(request: HttpRequest, version: Version) -> HttpResponse:
    return JsonResponse(json_schema(version, _help_text), json_dumps_params={"indent": 2})


def _help_text(kind: Kind, name: str) -> str:
    model = next(model for model in (Resource, Share, AccessPoint) if model.kind is kind)
    return next(str(field.help_text) for field in model._meta.fields if field.name == name)


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    resources = Prefetch("resources", Resource.objects.published().with_parts())
    sites = Site.objects.select_related("publication").prefetch_related(resources)
    return render(request, "crr/index.html", {"sites": sites})
