"""Downloading a URL that a user has given, within limits on its hosts, its size and its time."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin, urlsplit

from django.conf import settings
from django.http.request import validate_host

from portal.core.errors import Refusal
from portal.core.threads import in_thread

if TYPE_CHECKING:
    from requests import PreparedRequest, Response

MAX_BYTES = 5_000_000
MAX_REDIRECTS = 5
MAX_SECONDS = 15
_VALIDATOR = re.compile(r"[!-~][ -~]{0,200}")  # fit to store, and to send back as a header


@dataclass(frozen=True)
class Reply:
    data: bytes | None  # None if it has not changed
    etag: str = ""
    last_modified: str = ""


def download(
    url: str,
    *,
    way_out: str = "add it there",
    from_any_host: bool = False,
    etag: str = "",
    last_modified: str = "",
    token: str = "",
) -> Reply:
    """Download a URL, unless `etag` or `last_modified` shows that it has not changed.

    `way_out` is the advice for a host that the settings do not allow. Reading stops once the body
    is over `MAX_BYTES`, so the caller must refuse one of that size.
    """
    import requests
    import urllib3

    given = {
        "If-None-Match": etag,
        "If-Modified-Since": last_modified,
        "Authorization": token and f"Bearer {token}",
    }
    headers = {name: value for name, value in given.items() if value}
    hosts = ["*"] if from_any_host else settings.CRR_IMPORT_HOSTS
    try:
        return in_thread(lambda: _exchange(url, hosts, headers, way_out)).result(MAX_SECONDS)
    except (TimeoutError, requests.Timeout, urllib3.exceptions.ReadTimeoutError):
        raise Refusal(f"{url}: no whole answer within {MAX_SECONDS} seconds") from None
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        raise Refusal(f"{url}: cannot be downloaded: {_root_cause(error)}") from None
    except Refusal as refusal:
        raise Refusal(f"{url}: {refusal}") from None


def _exchange(url: str, hosts: Sequence[str], headers: dict[str, str], way_out: str) -> Reply:
    deadline = time.monotonic() + MAX_SECONDS  # so that a thread that is left behind ends too
    target = url
    for _ in range(MAX_REDIRECTS + 1):
        # Judge the URL as it will be sent, not as it was typed.
        request = _prepare(target, headers)
        if not validate_host(host := urlsplit(str(request.url)).netloc, hosts):
            raise Refusal(f"{host} is not in PORTAL_CRR_IMPORT_HOSTS; {way_out}")
        with _send(request, deadline) as response:
            if not response.is_redirect:
                return _reply(response, deadline)
            target = urljoin(target, response.headers["Location"])
        if urlsplit(target)[:2] != urlsplit(url)[:2]:
            headers.pop("Authorization", None)
    raise Refusal(f"more than {MAX_REDIRECTS} redirects")


def _prepare(url: str, headers: dict[str, str]) -> "PreparedRequest":
    import requests

    if urlsplit(url).scheme not in ("http", "https"):
        raise Refusal("only http and https URLs can be imported")
    request = requests.Request("GET", url, headers).prepare()
    if "@" in urlsplit(str(request.url)).netloc:
        raise Refusal("a URL cannot hold a user name or password")
    return request


def _send(request: "PreparedRequest", deadline: float) -> "Response":
    import requests

    with requests.Session() as session:
        options: Any = session.merge_environment_settings(request.url, {}, True, None, None)
        # Session.send would read a redirect's body, however long, and add .netrc passwords.
        adapter = session.get_adapter(str(request.url))
        return adapter.send(request, timeout=_seconds_left(deadline), **options)


def _reply(response: "Response", deadline: float) -> Reply:
    was_conditional = any(name.startswith("If-") for name in response.request.headers)
    if response.status_code == 304 and was_conditional:
        return Reply(None)
    if response.status_code != 200:
        raise Refusal(f"the server answered with status {response.status_code}")
    body = bytearray()
    while len(body) <= MAX_BYTES and (chunk := response.raw.read1(65_536, decode_content=True)):
        _seconds_left(deadline)
        body += chunk
    validators = (response.headers.get(name, "") for name in ("ETag", "Last-Modified"))
    return Reply(bytes(body), *(text if _VALIDATOR.fullmatch(text) else "" for text in validators))


def _seconds_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return left


def _root_cause(error: BaseException) -> BaseException:
    cause = error.__cause__ or error.__context__
    return _root_cause(cause) if cause else error
