from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

from portal.core.actor import Channel, acting
from portal.core.signals import operator_acted

Handler = Callable[[HttpRequest], HttpResponse]

MAX_BODY_BYTES = 512_000_000  # above every route's own limit
MAX_ANONYMOUS_BODY_BYTES = 1_000_000


def note_actor(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        channel = Channel.API if request.path_info.startswith("/api/") else Channel.ADMIN
        with acting(channel, lambda: request.user if request.user.is_authenticated else None):
            response = get_response(request)
        if request.method not in ("GET", "HEAD", "OPTIONS") and request.user.is_authenticated:
            operator_acted.send(None)
        return response

    return middleware


def refuse_null_characters(get_response: Handler) -> Handler:
    """Answer 400 to an address with a null character, which PostgreSQL cannot compare."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path_info or "%00" in request.META.get("QUERY_STRING", ""):
            return JsonResponse({"detail": "The address holds a null character."}, status=400)
        return get_response(request)

    return middleware


def refuse_huge_bodies(get_response: Handler) -> Handler:
    """Answer 413 to a huge body, which Django would write to disk before it asked who sent it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH", "")
        size = int(length) if str(length).isdecimal() else 0
        if size > MAX_BODY_BYTES:
            detail = f"The request is larger than {MAX_BODY_BYTES // 1_000_000} MB."
            return JsonResponse({"detail": detail}, status=413)
        is_api = request.path_info.startswith("/api/")  # which checks its token before it reads
        if size > MAX_ANONYMOUS_BODY_BYTES and not (is_api or request.user.is_authenticated):
            return JsonResponse({"detail": "Log in before you send this much."}, status=413)
        return get_response(request)

    return middleware


def client_address(request: HttpRequest) -> str:
    """The nearest address that none of our own proxies has."""
    forwarded = request.headers.get("X-Forwarded-For", "").replace(",", " ").split()
    hops = [*forwarded, request.META.get("REMOTE_ADDR", "")]
    return hops[-min(settings.PROXY_COUNT + 1, len(hops))]
