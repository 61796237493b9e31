from collections.abc import Mapping
from typing import IO, Any, NoReturn

from rest_framework import parsers
from rest_framework.exceptions import ParseError

from portal.core.api.errors import TooLarge
from portal.core.errors import Refusal
from portal.core.json_guard import JsonGuard, TooManyBytes, is_storable, texts_in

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
        guard = JsonGuard("this route", self.max_bytes, MAX_DEPTH)
        try:
            data = guard.parse(stream.read(self.max_bytes + 1), parse_constant=_refuse_constant)
        except TooManyBytes as refusal:
            raise TooLarge(f"The body is {refusal}.") from None
        except Refusal as refusal:
            raise ParseError(f"The body cannot be read: {refusal}") from None
        if not all(map(is_storable, texts_in(data))):
            raise ParseError("The body holds a null character or half of a surrogate pair.")
        return data


def _refuse_constant(name: str) -> NoReturn:
    raise Refusal(f"{name} is not a number that JSON can hold")
