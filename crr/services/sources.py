"""Where a CRR file comes from: a path, standard input, an upload or a URL."""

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
    from requests import Response

MAX_REDIRECTS = 5
MAX_SECONDS = 15


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes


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


def _download(url: str, allowed_hosts: Sequence[str]) -> Source:
    import requests
    import urllib3

    deadline = time.monotonic() + MAX_SECONDS
    try:
        target = url
        for _ in range(MAX_REDIRECTS + 1):
            with _get(target, allowed_hosts, deadline) as response:
                if not response.is_redirect:
                    return Source(url, _body(response, deadline))
                target = urljoin(target, response.headers["Location"])
        raise Refusal(f"more than {MAX_REDIRECTS} redirects")
    except (TimeoutError, requests.Timeout, urllib3.exceptions.ReadTimeoutError):
        raise Refusal(f"{url}: no whole answer within {MAX_SECONDS} seconds") from None
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        raise Refusal(f"{url}: cannot be downloaded: {_root_cause(error)}") from None
    except Refusal as refusal:
        raise Refusal(f"{url}: {refusal}") from None


def _get(url: str, allowed_hosts: Sequence[str], deadline: float) -> "Response":
    import requests

    if urlsplit(url).scheme not in ("http", "https"):
        raise Refusal("only http and https URLs can be imported")
    # Judge the URL as it will be sent, not as it was typed.
    request = requests.Request("GET", url).prepare()
    host = urlsplit(str(request.url)).netloc
    if "@" in host:
        raise Refusal("a URL cannot hold a user name or password")
    if not validate_host(host, allowed_hosts):
        raise Refusal(f"{host} is not in PORTAL_CRR_IMPORT_HOSTS; upload the file instead")
    with requests.Session() as session:
        options: Any = session.merge_environment_settings(request.url, {}, True, None, None)
        # Session.send would read a redirect's body, however long, and add .netrc passwords.
        return session.get_adapter(url).send(request, timeout=_seconds_left(deadline), **options)


def _body(response: "Response", deadline: float) -> bytes:
    if response.status_code != 200:
        raise Refusal(f"the server answered with status {response.status_code}")
    body = bytearray()
    while len(body) <= MAX_BYTES and (chunk := response.raw.read1(65_536, decode_content=True)):
        _seconds_left(deadline)
        body += chunk
    return bytes(body)


def _seconds_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return left


def _root_cause(error: BaseException) -> BaseException:
    cause = error.__cause__ or error.__context__
    return _root_cause(cause) if cause else error
