"""Renders a metadata file in Jinja2's sandbox, within limits."""

import traceback
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError, Undefined
from jinja2.sandbox import SandboxedEnvironment, SecurityError

from cloudsched.domain.snapshot import MAX_CONTENT
from portal.core.errors import Refusal

MAX_LOOPS = 100_000  # in all of a file's ranges together
MAX_FACTOR = 10_000


class _Unprintable(Undefined):
    """A misspelt variable is a fault, but a file may ask `{% if name %}` of one that is not set."""

    __str__ = StrictUndefined.__str__


class _Sandbox(SandboxedEnvironment):
    intercepted_binops = frozenset(["*", "**"])

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        sizes = [abs(x) if isinstance(x, int | float) else len(x) for x in (left, right)]
        is_repeat = not all(isinstance(x, int | float) for x in (left, right))
        if operator == "**" and max(sizes) > MAX_FACTOR:
            raise SecurityError("This power is too large.")
        if is_repeat and sizes[0] * sizes[1] > MAX_CONTENT:
            raise SecurityError("This repeats its text too often.")
        return super().call_binop(context, operator, left, right)


class _Ranges:
    """Stands in for `range` while one file is rendered."""

    loops = 0

    def __call__(self, *bounds: int) -> range:
        self.loops += len(numbers := range(*bounds))
        if self.loops > MAX_LOOPS:
            raise SecurityError(f"The file loops more than {MAX_LOOPS:,} times.")
        return numbers


@lru_cache(maxsize=64)
def _compiled(content: str) -> Template:
    return _Sandbox(undefined=_Unprintable, keep_trailing_newline=True).from_string(content)


def render(name: str, content: str, variables: Mapping[str, object]) -> str:
    """A file's text for one VM. Only a file whose name holds `.j2` is a template."""
    if ".j2" not in name:
        return content
    try:
        return "".join(_capped(_compiled(content).generate(variables, range=_Ranges())))
    except TemplateSyntaxError as error:
        raise Refusal(f"{name}, line {error.lineno}: {error.message}") from None
    except Exception as error:  # a template can raise whatever Python can
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == "<template>"]
        raise Refusal(f"{name}{''.join(lines[-1:])}: {error}") from None


def _capped(pieces: Iterator[str]) -> Iterator[str]:
    length = 0
    for piece in pieces:
        if (length := length + len(piece)) > MAX_CONTENT:
            raise SecurityError(f"It renders to more than {MAX_CONTENT:,} characters.")
        yield piece
