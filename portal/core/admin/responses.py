"""Answers that suit both a browser's own request and one that a dialog sends through htmx."""

import logging
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from portal.core.errors import Conflict, Refusal

logger = logging.getLogger(__name__)

View = Callable[..., HttpResponse]


def go_to(request: HttpRequest, url: str | None, fallback: str = "") -> HttpResponse:
    """Send the browser to `url`. With none, a dialog reloads the page that it is on."""
    if "HX-Request" not in request.headers:
        return redirect(url or fallback or way_back(request))
    return HttpResponse(headers={"HX-Redirect": url} if url else {"HX-Refresh": "true"})


def destination_of(response: HttpResponse) -> str | None:
    """Where an answer leads: empty for the same page, and None if it is a page itself."""
    stays = "" if "HX-Refresh" in response else None
    return response.get("Location") or response.get("HX-Redirect") or stays


def way_back(request: HttpRequest) -> str:
    came_from = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(came_from, {request.get_host()})
    return came_from if is_ours else reverse("admin:index")


def shows_refusals(view: View) -> View:
    """Make an admin view tell the operator why it turned something down, with a way back."""

    @wraps(view)
    def wrapper(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except Refusal as refusal:
            status = 409 if isinstance(refusal, Conflict) else 400
            return _refuse(request, status, "That was refused", refusal.faults)
        except PermissionDenied as denial:
            reason = str(denial) or "Your roles do not allow it. An administrator can change them."
            return _refuse(request, 403, "You may not do that", [reason])
        except Http404:
            reason = "It may have been deleted, or it may belong to a site that is not yours."
            return _refuse(request, 404, "That was not found", [reason])
        except IntegrityError:
            reason = "It clashes with something that was stored just now. Look again."
            return _refuse(request, 409, "That was refused", [reason])
        except OperationalError:
            logger.exception("An admin page could not be served")
            reason = "The database is down, busy or full. Try again in a minute."
            return _refuse(request, 503, "That cannot be done now", [reason])

    return wrapper


def _refuse(request: HttpRequest, status: int, title: str, reasons: Sequence[str]) -> HttpResponse:
    if "HX-Request" in request.headers:  # a dialog ignores an answer with an error status
        messages.error(request, f"{title}. {' '.join(reasons)}")
        return go_to(request, None)
    context = {"title": title, "reasons": reasons, "way_back": way_back(request)}
    context |= admin.site.each_context(request)
    return render(request, "core/refusal.html", context, status=status)
