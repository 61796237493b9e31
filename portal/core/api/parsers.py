import io
from collections.abc import Iterator, Mapping
from typing import IO, Any

from rest_framework import parsers
from rest_framework.exceptions import ParseError

from portal.core.api.errors import TooLarge

MAX_DEPTH = 40


class JSONParser(parsers.JSONParser):
    """Refuses a body that is too large, too deep, or holds text that no database can store."""

    max_bytes = 5_000_000

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        body = stream.read(self.max_bytes + 1)
        if len(body) > self.max_bytes:
            raise TooLarge(f"The body is larger than {self.max_bytes // 1_000_000} MB.")
        try:
            data = super().parse(io.BytesIO(body), media_type, parser_context)
            text = "".join(_strings(data, MAX_DEPTH)).encode()
        except RecursionError:
            raise ParseError(f"The body is nested more than {MAX_DEPTH} levels deep.") from None
        except UnicodeEncodeError:
            raise ParseError("The body holds half of a surrogate pair.") from None
        if b"\0" in text:
            raise ParseError("The body holds a null character.")
        return data


def _strings(value: object, depth_left: int) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        if not depth_left:
            raise RecursionError
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _strings(item, depth_left - 1)
