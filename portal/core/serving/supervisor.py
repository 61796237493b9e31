"""Keeps child processes running until it is told to stop.

Children are forked, so they start at once and share the memory of what is imported already. Each
leads a process group, which ends with it or with the supervisor, however either ends.
"""

import fcntl
import gc
import logging
import os
import signal
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.process import BaseProcess
from typing import cast

logger = logging.getLogger(__name__)

# Work that is cut off is done again, so this only needs to outlast a usual request.
GRACE_SECONDS = 8
SECONDS_BETWEEN_STARTS = 3
STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)


class Child:
    def __init__(self, name: str, run: Callable[[], None]) -> None:
        self.name = name
        self._run = run
        self._start()

    def restart_if_dead(self) -> None:
        if time.monotonic() - self._started_at > SECONDS_BETWEEN_STARTS and not self.is_alive():
            logger.error("%s ended with status %s; restarting", self.name, self._process.exitcode)
            self.kill()
            self._start()

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def ask_to_stop(self) -> None:
        self._process.terminate()

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(cast(int, self._process.pid), signal.SIGKILL)
        self._process.join()
        self._process.close()
        os.close(self._lifeline)

    def _start(self) -> None:
        its_end, self._lifeline = os.pipe()
        self._process: BaseProcess = get_context("fork").Process(target=self._main, args=[its_end])
        self._process.start()
        self._started_at = time.monotonic()
        os.close(its_end)

    def _main(self, lifeline: int) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        os.setpgid(0, 0)
        # If the supervisor is killed, the pipe closes, and the kernel ends this group with SIGIO.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        os.close(self._lifeline)
        self._run()


def supervise(parts: Mapping[str, Callable[[], None]]) -> None:
    """Run each function in a process of its own, until SIGTERM or SIGINT."""
    received: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda number, _frame: received.append(number))
    gc.freeze()  # or each child's collector would touch, and so copy, the shared pages
    children = [Child(name, run) for name, run in parts.items()]
    try:
        while not received:
            for child in children:
                child.restart_if_dead()
            time.sleep(0.2)
    finally:
        _stop(children)


def _stop(children: list[Child]) -> None:
    for child in children:
        child.ask_to_stop()
    deadline = time.monotonic() + GRACE_SECONDS
    while time.monotonic() < deadline and any(child.is_alive() for child in children):
        time.sleep(0.05)
    for child in children:
        child.kill()
