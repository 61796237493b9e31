"""ETag and If-Match, by which a program makes sure that it overwrites nobody's edit."""

import hashlib
import json
from typing import Any

from django.utils.http import parse_etags
from rest_framework.exceptions import APIException

from portal.core.secrets import Secret


class PreconditionFailed(APIException):
    status_code = 412
    default_detail = "This has changed since you read it, so nothing was done. Read it again."


def etag_of(serializer: Any) -> str:
    """A digest of the fields that can be written. What the portal only reports is left out."""
    shown = serializer.data
    values = {}
    for name, field in serializer.fields.items():
        if isinstance(stored := getattr(serializer.instance, str(field.source), None), Secret):
            values[name] = stored.ciphertext
        elif not field.read_only:
            values[name] = shown.get(name)
    text = json.dumps(values, default=str, sort_keys=True)
    return f'"{hashlib.sha256(text.encode()).hexdigest()[:32]}"'


def check_if_match(header: str, etag: str) -> None:
    # A proxy that compresses a reply marks its ETag as weak.
    if not {"*", etag, f"W/{etag}"} & set(parse_etags(header)):
        raise PreconditionFailed
