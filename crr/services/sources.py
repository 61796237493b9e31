"""Where a CRR file comes from: a path, standard input, an upload or a URL."""

import re
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any
from urllib.parse import urljoin, urlsplit

from django.conf import settings
from django.http.request import validate_host

from crr.domain.syntax import MAX_BYTES
from portal.core.errors import Refusal

if TYPE_CHECKING:
    from requests import PreparedRequest, Response

MAX_REDIRECTS = 5
MAX_SECONDS = 15

_VALIDATOR = re.compile(r"[!-~][ -~]{0,200}")  # fit to store, and to send back as a header


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes


@dataclass(frozen=True)
class Reply:
    data: bytes | None  # None if it has not changed
    etag: str = ""
    last_modified: str = ""


def from_stream(name: str, stream: IO[bytes]) -> Source:
    # One byte past the limit is enough for the reader to refuse the file.
    return Source(name, stream.read(MAX_BYTES + 1))


def from_argument(argument: str) -> Source:
    """Read what a command names. Whoever has a shell here may name any file or host."""
    if argument == "-":
        return from_stream("standard input", sys.stdin.buffer)
    if "://" in argument:
        return _download(argument, allowed_hosts=["*"])
    try:
        with Path(argument).open("rb") as stream:
            return from_stream(argument, stream)
    except OSError as error:
        raise Refusal(f"{argument}: {error.strerror}") from None


def from_url(url: str) -> Source:
    """Download a URL that was typed in the admin or sent to the API."""
    return _download(url, settings.CRR_IMPORT_HOSTS)


def fetch(url: str, etag: str = "", last_modified: str = "", token: str = "") -> Reply:
    """Download a stored URL within the same limits, unless it is unchanged since the last time."""
    given = {
        "If-None-Match": etag,
        "If-Modified-Since": last_modified,
        "Authorization": token and f"Bearer {token}",
    }
    headers = {name: value for name, value in given.items() if value}
    return _exchange(url, settings.CRR_IMPORT_HOSTS, headers, "add it there")


def too_slow(url: str) -> Refusal:
    return Refusal(f"{url}: no whole answer within {MAX_SECONDS} seconds")


def _download(url: str, allowed_hosts: Sequence[str]) -> Source:
    return Source(url, _exchange(url, allowed_hosts, {}, "upload the file instead").data or b"")


def _exchange(
    url: str, allowed_hosts: Sequence[str], headers: dict[str, str], way_out: str
) -> Reply:
    import requests
    import urllib3

    deadline = time.monotonic() + MAX_SECONDS
    try:
        target = url
        for _ in range(MAX_REDIRECTS + 1):
            # Judge the URL as it will be sent, not as it was typed.
            request = _prepare(target, headers)
            if not validate_host(host := urlsplit(str(request.url)).netloc, allowed_hosts):
                raise Refusal(f"{host} is not in PORTAL_CRR_IMPORT_HOSTS; {way_out}")
            with _send(request, deadline) as response:
                if not response.is_redirect:
                    return _reply(response, deadline)
                target = urljoin(target, response.headers["Location"])
            if urlsplit(target)[:2] != urlsplit(url)[:2]:
                headers.pop("Authorization", None)
        raise Refusal(f"more than {MAX_REDIRECTS} redirects")
    except (TimeoutError, requests.Timeout, urllib3.exceptions.ReadTimeoutError):
        raise too_slow(url) from None
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        raise Refusal(f"{url}: cannot be downloaded: {_root_cause(error)}") from None
    except Refusal as refusal:
        raise Refusal(f"{url}: {refusal}") from None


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
