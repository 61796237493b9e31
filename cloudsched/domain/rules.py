"""Rules for a cloud's settings that hold in forms, the API and snapshot files alike."""

import json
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


def check_boot_volume(text: str) -> None:
    try:
        request = json.loads(text)
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict):
        raise Refusal('Enter a JSON object such as {"GBs": 20, "GBs_per_core": 5}.')


def boot_volume_gb(text: str, cores: int) -> int:
    """The size of the boot volume that `text` asks for; 0 if it asks for none."""
    request = json.loads(text or "{}")
    try:
        return int(request.get("GBs", 0)) + int(request.get("GBs_per_core", 0)) * cores
    except (TypeError, ValueError, OverflowError):
        raise Refusal("The boot volume's GBs and GBs_per_core must be numbers.") from None


def names_in(text: str) -> tuple[str, ...]:
    """The names in a list that is separated by commas, each of them once."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))
