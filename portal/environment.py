"""Reading settings from the environment. A bad value stops the start, with the setting's name."""

import json
import logging
import re
from typing import Any
from urllib.parse import SplitResult, urlsplit

from cryptography.fernet import Fernet
from django.core.exceptions import ImproperlyConfigured
from environ import FileAwareEnv

LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]


class Environment(FileAwareEnv):
    """An empty value counts as none, and one that starts with $ names no other variable.

    `env(name, parser, default)` takes any parser below. Each raises a ValueError that says what
    the value must be, and never quotes it, since it may hold a password.
    """

    def get_value(self, var: str, cast: Any = None, default: Any = None, *_: Any, **__: Any) -> Any:
        try:
            text = self.ENVIRON.get(var, "").strip()
        except (OSError, UnicodeError) as error:
            raise ImproperlyConfigured(f"{var}_FILE cannot be read: {error}") from None
        parser = {int: whole_number, bool: yes_or_no, list: comma_separated}.get(cast, cast)
        if not text:
            return None if default is self.NOTSET else default
        try:
            return self.parse_value(text, parser)
        except ValueError as error:
            raise ImproperlyConfigured(f"{var} must be {error}.") from None


def whole_number(text: str) -> int:
    return int(_matching(r"[0-9]{1,18}", text, "a whole number"))


def process_count(text: str) -> int:
    return int(_matching(r"[1-9][0-9]{0,2}", text, "a number from 1 to 999"))


def yes_or_no(text: str) -> bool:
    word = _matching("true|yes|on|1|false|no|off|0", text.lower(), "true or false")
    return word in ("true", "yes", "on", "1")


def comma_separated(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def rate(text: str) -> str:
    return _matching(r"[1-9][0-9]*/(second|minute|hour|day)", text, "a rate such as 1200/minute")


def log_level(text: str) -> str:
    if text.upper() not in logging.getLevelNamesMapping():
        raise ValueError("INFO, WARNING or ERROR")
    return text.upper()


def encryption_keys(text: str) -> list[str]:
    keys = text.replace(",", " ").split() or [""]
    try:
        for key in keys:
            Fernet(key)
    except ValueError:
        raise ValueError("one or more keys, each 32 random bytes in base64") from None
    return keys


def public_url(text: str) -> str:
    example = "https://portal.example.org, with no path"
    url = _url(text, ("http", "https"), example)
    if not url.hostname or url.path.strip("/") or url.query or url.username:
        raise ValueError(f"a URL such as {example}")
    return f"{url.scheme}://{url.netloc.lower()}"


def issuer_url(text: str) -> str:
    example = "https://iam.example.org/"
    url = _url(text, ("http", "https"), example)
    if url.scheme == "http" and url.hostname not in LOOPBACK_HOSTS:
        raise ValueError(f"an HTTPS URL such as {example}")
    return text


def webhook_url(text: str) -> str:
    _url(text, ("http", "https"), "https://chat.example.org/hooks/KEY")
    return text


def database_url(text: str) -> dict[str, Any]:
    example = "postgres://USER:PASSWORD@HOST:5432/NAME"
    _url(text, ("postgres", "postgresql", "psql", "pgsql", "sqlite"), example)
    config = Environment.db_url_config(text)
    if config["NAME"] in ("", ":memory:"):
        raise ValueError(f"a URL that names a database, such as {example}")
    return config


def redis_url(text: str) -> str:
    example = "redis://:PASSWORD@HOST:6379/0"
    url = _url(text, ("redis", "rediss"), example)
    _matching(r"/?[0-9]*", url.path, f"a URL such as {example}")
    return text


def email_url(text: str) -> dict[str, Any]:
    example = "smtp+tls://USER:PASSWORD@HOST:587"
    _url(text, ("smtp", "smtp+tls", "smtp+ssl", "consolemail"), example)
    return Environment.email_url_config(text)


def role_mapping(text: str) -> dict[str, list[str]]:
    try:
        mapping = json.loads(text)
        roles = {group: [r] if isinstance(r, str) else list(r) for group, r in mapping.items()}
    except (ValueError, TypeError, AttributeError):
        raise ValueError('JSON such as {"ops": "viewer", "leads": ["accountant"]}') from None
    return roles


def _matching(pattern: str, text: str, expected: str) -> str:
    if not re.fullmatch(pattern, text):
        raise ValueError(expected)
    return text


def _url(text: str, schemes: tuple[str, ...], example: str) -> SplitResult:
    try:
        url = urlsplit(text)
        if url.scheme in schemes and url.port != 0:  # reading the port checks it
            return url
    except ValueError:
        pass
    raise ValueError(f"a URL such as {example}")
