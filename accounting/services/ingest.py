"""Reading logs into jobs and summaries, each job exactly once.

A chunk's jobs, its counts and the file's new position are one transaction. Should a stretch of
log be read twice all the same, as another source's copy is, the jobs' unique key drops it.
"""

import gc
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from django.db import Error
from django.utils import timezone

from accounting.domain.batches import parse_chunk
from accounting.domain.logpaths import files_under, fixed_part, is_within, matches
from accounting.domain.parallel import parse_all
from accounting.models import LogSource, log_folders
from accounting.services import bulk, uploads
from accounting.services.files import Follower, Log, advance, shown
from accounting.services.store import Counts, Store, site_transaction
from accounting.services.summarise import summarise
from portal.core.background import report_progress
from portal.core.locks import exclusive

Progress = Callable[[int, int], None]

ERRORS_KEPT = 20


class Outcome(NamedTuple):
    counts: Counts
    errors: list[str]  # of whole files and paths


def read_source(source: LogSource, progress: Progress = report_progress) -> Outcome:
    """Read what is new under a source's paths, and what has been uploaded to it."""
    with _reading(source) as errors:
        uploaded = uploads.waiting(source)
        logs = [log for pattern in source.patterns for log in _confined_logs(pattern, errors)]
        counts = _read(source, logs + uploaded, errors, progress)
    uploads.discard(uploaded)  # only now are their jobs sure to be on disk
    return Outcome(counts, errors)


def read_paths(source: LogSource, paths: Iterable[Path], progress: Progress) -> Outcome:
    """Read files and folders wherever they are, for someone who has a shell on the host anyway."""
    files = [file for path in paths for file in files_under(path.absolute())]
    with _reading(source) as errors:
        counts = _read(source, map(_log_at, files), errors, progress)
    return Outcome(counts, errors)


@contextmanager
def _reading(source: LogSource) -> Iterator[list[str]]:
    """Let one run at a time read a source, and record on it how the run went."""
    row = LogSource.objects.filter(pk=source.pk)
    errors: list[str] = []
    with exclusive(source.lock_name):
        row.update(unfinished=True)
        try:
            yield errors
        except Exception as error:
            with suppress(Error):  # the database may be what failed
                row.update(last_error=f"The run stopped early: {shown(str(error) or repr(error))}")
            raise
        last_error = "\n".join(errors[:ERRORS_KEPT])
        row.update(unfinished=False, last_read_at=timezone.now(), last_error=last_error)


def _read(source: LogSource, logs: Iterable[Log], errors: list[str], progress: Progress) -> Counts:
    follower, store, total = Follower(source, logs, errors), Store(source), Counts()
    batches = parse_all(partial(parse_chunk, source.reader, int(time.time())), follower.chunks())
    with bulk.commits_that_do_not_wait(), closing(batches):
        for stretch, batch in batches:
            with site_transaction(source.site):
                counts = store.add(batch)
                advance(stretch, batch, counts)
                if counts.added and not total.added:
                    LogSource.objects.filter(pk=source.pk).update(last_job_at=timezone.now())
            # A caught database error holds its batch in a cycle, and arrays trigger no collection.
            gc.collect(1)
            total += counts
            progress(stretch.bytes_done, follower.bytes_in_all)
        follower.finish()
        summarise(source.site)
    return total


def _confined_logs(pattern: str, errors: list[str]) -> list[Log]:
    """Checked at every run, since the setting or a link may have changed."""
    folders, logs = log_folders(), []
    outside = "leads outside the folders that PORTAL_LOG_FOLDERS allows."
    if not is_within(fixed_part(pattern), folders):
        errors.append(f"{shown(pattern)}: This {outside}")
        return []
    try:
        found = matches(pattern)
        inside = [path for path in found if is_within(path, folders)]
        logs = [_log_at(file) for path in inside for file in files_under(path)]
    except OSError as error:
        errors.append(f"{shown(error.filename or pattern)}: {error.strerror}")
        return []
    allowed = [log for log in logs if is_within(log.path, folders)]
    if not found:
        errors.append(f"{shown(pattern)}: There is no such file or folder, or it cannot be listed.")
    elif len(inside) < len(found) or len(allowed) < len(logs):
        errors.append(f"{shown(pattern)}: A link here {outside}")  # unnamed: names are data too
    return allowed


def _log_at(path: Path) -> Log:
    return Log.at(Path(os.path.realpath(path)), str(path))
