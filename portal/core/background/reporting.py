"""What a running task tells the operator: its progress, and what our own code logs."""

import logging
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.conf import settings

from portal.core.models import TaskRun
from portal.core.text import storable

KEPT_LINES = 200
SECONDS_BETWEEN_WRITES = 1


class Reporter(logging.Handler):
    def __init__(self, run: TaskRun) -> None:
        super().__init__(logging.INFO)
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%H:%M:%S"))
        self.run = run
        self.lines = deque(run.log.splitlines(), maxlen=KEPT_LINES)
        self.written_at = 0.0

    @property
    def log(self) -> str:
        return "\n".join(self.lines)

    def emit(self, record: logging.LogRecord) -> None:
        if record.name.partition(".")[0] in settings.LOGGING["loggers"]:
            self.lines.extend(as_log(self.format(record)).splitlines())

    def progress(self, done: int, total: int) -> None:
        if total and time.monotonic() - self.written_at >= SECONDS_BETWEEN_WRITES:
            self.written_at = time.monotonic()
            self.run.store(progress=min(100, 100 * done // total), log=self.log)


_reporter: ContextVar[Reporter | None] = ContextVar("reporter", default=None)


@contextmanager
def reporting(run: TaskRun) -> Iterator[Reporter]:
    reporter = Reporter(run)
    token = _reporter.set(reporter)
    logging.root.addHandler(reporter)
    try:
        yield reporter
    finally:
        logging.root.removeHandler(reporter)
        _reporter.reset(token)


def report_progress(done: int, total: int) -> None:
    """Show how far the running task has come. Call it freely, but between transactions."""
    if reporter := _reporter.get():
        reporter.progress(done, total)


def as_log(text: str) -> str:
    """A message's lines, each made storable and cut to a length that a page can show."""
    return "\n".join(storable(line)[:2000] for line in text.splitlines())
