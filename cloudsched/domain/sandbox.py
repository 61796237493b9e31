"""Run as a program: renders each template on its standard input, and prints the outcome as JSON.

Jinja2's own sandbox limits what a template may touch, but not what it may cost. The kernel limits
this process's memory and CPU time, even in the midst of compiling or of one call into C.
"""

import json
import resource
import select
import signal
import sys
import time
import traceback
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError, Undefined
from jinja2.sandbox import SandboxedEnvironment, SecurityError

from cloudsched.domain.snapshot import MAX_CONTENT
from cloudsched.domain.templates import MAX_MEGABYTES, OUT_OF_MEMORY

MAX_LOOPS = 100_000  # in all of a file's ranges together
MAX_FACTOR = 10_000
MAX_FAULT = 500  # characters
IDLE_SECONDS = 300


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


def _outcome(content: str, variables: Mapping[str, object]) -> dict[str, object]:
    try:
        text = "".join(_capped(_compiled(content).generate(variables, range=_Ranges())))
        text.encode()  # an escape can spell half of a surrogate pair
    except TemplateSyntaxError as error:
        return {"line": error.lineno, "fault": str(error.message)[:MAX_FAULT]}
    except MemoryError:
        raise
    except Exception as error:  # a template can raise whatever Python can
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == "<template>"]
        return {"line": lines[-1] if lines else None, "fault": str(error)[:MAX_FAULT]}
    return {"text": text}


def _capped(pieces: Iterator[str]) -> Iterator[str]:
    length = 0
    for piece in pieces:
        if (length := length + len(piece)) > MAX_CONTENT:
            raise SecurityError(f"It renders to more than {MAX_CONTENT:,} characters.")
        yield piece


def _serve() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEGABYTES * 10**6,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # the variables hold secrets
    signal.signal(signal.SIGPROF, signal.SIG_DFL)  # which ends the process
    while select.select([sys.stdin], [], [], IDLE_SECONDS)[0] and (line := sys.stdin.readline()):
        started = time.process_time()
        content, variables, seconds = json.loads(line)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        outcome = _outcome(content, variables)
        signal.setitimer(signal.ITIMER_PROF, 0)
        json.dump(outcome | {"seconds": time.process_time() - started}, sys.stdout)
        sys.stdout.write("\n")
        sys.stdout.flush()


if __name__ == "__main__":
    try:
        _serve()
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)
