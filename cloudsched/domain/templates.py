"""Renders a metadata file in a process of its own, whose time and memory are limited.

That process, `sandbox`, takes a tenth of a second to start, so it is kept for the next file.
"""

import json
import os
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock
from typing import Any

from cloudsched.domain.programs import python_command, python_environment
from portal.core.errors import Refusal
from portal.core.text import storable

MAX_FILE_SECONDS = 2.0
MAX_SECONDS = 5.0
MAX_MEGABYTES = 200
OUT_OF_MEMORY = 3  # the sandbox's exit status


@dataclass
class Allowance:
    """The CPU time that is left for all the templates of one VM, one save or one import."""

    seconds: float = MAX_SECONDS


class _Ended(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


class _Sandbox:
    def __init__(self) -> None:
        self.reset()
        os.register_at_fork(after_in_child=self.reset)

    def reset(self) -> None:
        self._lock = Lock()
        self._idle: list[subprocess.Popen[bytes]] = []

    def ask(self, *request: object) -> Any:
        line = json.dumps(request).encode() + b"\n"
        with self._lock:
            if self._idle:
                try:
                    return self._exchange(self._idle.pop(), line)
                except _Ended as end:
                    # Otherwise it may have ended while it was idle, or been full of earlier files.
                    if end.status == -signal.SIGPROF:
                        raise
            return self._exchange(self._start(), line)

    def _exchange(self, process: subprocess.Popen[bytes], line: bytes) -> Any:
        """Keep only a process that has answered, so that no caller gets another's reply."""
        assert process.stdin
        assert process.stdout
        with suppress(BrokenPipeError):
            process.stdin.write(line)
            process.stdin.flush()
        if not (reply := process.stdout.readline()).endswith(b"\n"):
            with suppress(BrokenPipeError), process:  # closes its pipes
                pass
            raise _Ended(process.wait())
        self._idle.append(process)
        return json.loads(reply)

    def _start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            python_command("cloudsched.domain.sandbox"),
            env=python_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )


_sandbox = _Sandbox()


def render(
    name: str, content: str, variables: Mapping[str, object], allowance: Allowance | None = None
) -> str:
    """A file's text for one VM. Only a file whose name holds `.j2` is a template."""
    if ".j2" not in name:
        return content
    allowance = allowance or Allowance()
    if (seconds := min(allowance.seconds, MAX_FILE_SECONDS)) <= 0:
        raise Refusal(f"{name}: {_cause(-signal.SIGPROF, seconds)}")
    try:
        reply = _sandbox.ask(content, variables, seconds)
    except _Ended as end:
        allowance.seconds -= seconds
        raise Refusal(f"{name}: {_cause(end.status, seconds)}") from None
    except OSError as error:
        raise Refusal(f"{name}: No process could be started to render it: {error}") from None
    allowance.seconds -= reply["seconds"]
    if "fault" in reply:
        place = f"{name}, line {reply['line']}" if reply["line"] else name
        raise Refusal(f"{place}: {storable(reply['fault'])}")
    return str(reply["text"])


def _cause(status: int, seconds: float) -> str:
    if status == OUT_OF_MEMORY:
        return f"It needs more than {MAX_MEGABYTES} MB of memory to render. Make it simpler."
    if status != -signal.SIGPROF:
        return f"The process that renders it ended with status {status}."
    if seconds < MAX_FILE_SECONDS:
        return f"The templates together take more than {MAX_SECONDS:g} seconds of CPU time."
    return f"It takes more than {seconds:g} seconds of CPU time to render. Make it simpler."
