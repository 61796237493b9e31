"""A form that is submitted twice acts once, and gets the first answer both times.

Django masks the CSRF token anew for each page, so that token tells one showing of a form from any
other, and no template needs a field of its own. A program that sends the cookie's value as its
token, or no token, is not affected.
"""

from datetime import timedelta
from functools import wraps
from html import unescape
from typing import Any

from django.contrib import messages
from django.contrib.sessions.models import Session
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.html import strip_tags
from django.utils.safestring import SafeData

from portal.core.admin.responses import View, destination_of, go_to
from portal.core.locks import exclusive

REMEMBERED_FOR = timedelta(days=1)


def acts_once(view: View) -> View:
    """Remember each POST that ends in a redirect. The receipts expire with the sessions."""

    @wraps(view)
    def wrapper(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        token = request.POST.get("csrfmiddlewaretoken", "")
        if len(token) != CSRF_TOKEN_LENGTH:
            return view(request, *args, **kwargs)
        key, sent = _digest(request.user.pk, token), _digest_of_entries(request)
        with exclusive(f"submission:{key[:2]}"):  # a second click waits for the first
            stored = Session.objects.filter(pk=key, expire_date__gt=timezone.now()).first()
            if stored and (receipt := stored.get_decoded()).get("sent") == sent:
                return _answer_again(request, receipt)
            response = view(request, *args, **kwargs)
            if receipt := _receipt(request, response):
                Session.objects.save(key, receipt | {"sent": sent}, timezone.now() + REMEMBERED_FOR)
            return response

    return wrapper


def on_repeat(response: HttpResponse, url: str, message: str) -> HttpResponse:
    """Mark a page that acted but did not redirect, and say what a second submission is told."""
    vars(response)["receipt"] = {"url": url, "messages": [(messages.WARNING, message)]}
    return response


def _receipt(request: HttpRequest, response: HttpResponse) -> dict[str, Any]:
    if marked := vars(response).get("receipt"):
        return marked
    url = destination_of(response)
    return {} if url is None else {"url": url, "messages": _pending_messages(request)}


def _answer_again(request: HttpRequest, receipt: dict[str, Any]) -> HttpResponse:
    pending = _pending_messages(request)  # the browser may or may not have had the first answer
    for level, text in receipt["messages"]:
        if (level, text) not in pending:
            messages.add_message(request, level, text)
    return go_to(request, receipt["url"])


def _pending_messages(request: HttpRequest) -> list[tuple[int, str]]:
    storage: Any = messages.get_messages(request)
    pending = [(message.level, _plain(message.message)) for message in storage]
    storage.used = False  # they are still to be shown
    return pending


def _plain(text: str) -> str:
    return unescape(strip_tags(text)) if isinstance(text, SafeData) else str(text)


def _digest_of_entries(request: HttpRequest) -> str:
    files = [(file.name, file.size) for _, sent in request.FILES.lists() for file in sent]
    return _digest(request.path, sorted(request.POST.lists()), files)


def _digest(*values: object) -> str:
    return salted_hmac(__name__, repr(values), algorithm="sha256").hexdigest()[:40]
