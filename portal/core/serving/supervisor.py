"""Keeps child processes running until it is told to stop, or one of them cannot start.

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
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import cast

from portal.core.errors import Refusal

logger = logging.getLogger(__name__)

# Work that is cut off is done again, so this only needs to outlast a usual request.
GRACE_SECONDS = 8
SECONDS_BETWEEN_STARTS = 3
STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)


class StartReport(logging.Handler):
    """Tells the supervisor that a child has started, or why it has not."""

    def __init__(self, supervisor: Connection) -> None:
        super().__init__(logging.ERROR)
        self._supervisor = supervisor
        self._has_started = False

    def started(self) -> None:
        self._has_started = True
        self._supervisor.send(None)

    def failed(self, cause: BaseException | str) -> None:
        if not self._has_started:
            kind = "" if isinstance(cause, str) else f"{type(cause).__name__}: "
            self._supervisor.send(f"{kind}{cause}".strip())

    def listen_to(self, logger_name: str) -> None:
        """Take a logger's errors as failures, for a library that logs them and does not raise."""
        logging.getLogger(logger_name).addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        self.failed((record.exc_info and record.exc_info[1]) or record.getMessage())


# A part reports once it is at work, and returns when it has stopped.
Part = Callable[[StartReport], None]


class Child:
    has_started: bool
    _first_error: str
    _forked_at: float
    _reports: Connection

    def __init__(self, name: str, run: Part) -> None:
        self.name = name
        self._run = run
        self._start()

    def keep_alive(self) -> None:
        """Start it again if it has died at work. If it never got that far, that would not help."""
        is_alive = self.is_alive()  # asked first, so that its last words are heard
        while self._reports.poll():
            if (error := self._reports.recv()) is None:
                self.has_started = True
            else:
                self._first_error = self._first_error or error
        if is_alive:
            return
        status = self._process.exitcode
        if not self.has_started:
            cause = self._first_error or f"It ended with status {status}."
            raise Refusal(f"The part {self.name} cannot start. {cause}")
        if time.monotonic() - self._forked_at > SECONDS_BETWEEN_STARTS:
            logger.error("%s ended with status %s; restarting", self.name, status)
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
        self._reports.close()
        self._its_reports.close()

    def _start(self) -> None:
        self.has_started, self._first_error = False, ""
        self._reports, self._its_reports = Pipe(duplex=False)
        its_end, self._lifeline = os.pipe()
        self._process: BaseProcess = get_context("fork").Process(target=self._main, args=[its_end])
        self._process.start()
        self._forked_at = time.monotonic()
        os.close(its_end)

    def _main(self, lifeline: int) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        os.setpgid(0, 0)
        # If the supervisor is killed, the pipe closes, and the kernel ends this group with SIGIO.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        os.close(self._lifeline)
        report = StartReport(self._its_reports)
        try:
            self._run(report)
        except SystemExit as error:
            if error.__context__:
                report.failed(error.__context__)
            raise
        except Exception as error:
            report.failed(error)
            raise


def run_apart(name: str, work: Callable[[], None]) -> None:
    """Do it in a child, since it would leave gaps in this memory, which every part would copy."""

    def run(report: StartReport) -> None:
        work()
        report.started()

    child = Child(name, run)
    try:
        while not child.has_started:
            time.sleep(0.05)
            child.keep_alive()
    finally:
        child.kill()


def supervise(parts: Mapping[str, Part], announce: Callable[[], None]) -> None:
    """Run each part in a process of its own until SIGTERM or SIGINT. Announce once all are up."""
    received: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda number, _frame: received.append(number))
    gc.freeze()  # or each child's collector would touch, and so copy, the shared pages
    children = [Child(name, run) for name, run in parts.items()]
    is_announced = False
    try:
        while not received:
            for child in children:
                child.keep_alive()
            if not is_announced and all(child.has_started for child in children):
                announce()
                is_announced = True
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
