"""Rules for a cloud's settings that hold in forms, the API and snapshot files alike."""

from urllib.parse import urlsplit

from portal.core.errors import Refusal

_DEFAULT_PORTS = {"http": 80, "https": 443}


def endpoint(authurl: str) -> tuple[str, str, int]:
    """The scheme, host and port of a cloud's address."""
    expected = "Enter an address such as https://keystone.example.org:5000/v3."
    try:
        parts = urlsplit(authurl)
        port = parts.port or _DEFAULT_PORTS[parts.scheme]
    except (ValueError, KeyError):
        raise Refusal(expected) from None
    if parts.scheme not in _DEFAULT_PORTS or not parts.hostname:
        raise Refusal(expected)
    if "@" in parts.netloc:
        raise Refusal("Leave the user name and password out of the address: it is not secret.")
    return parts.scheme, parts.hostname, port


def names_in(text: str) -> tuple[str, ...]:
    """The names in a list that is separated by commas, each of them once."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))
