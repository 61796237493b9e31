"""Logs that were sent to the portal. Each waits in the data folder until its source's next run.

An upload is first held under hidden names, so that its files are taken all or none, and so that
what they would replace can be shown beforehand.
"""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from django.core.files.uploadedfile import UploadedFile

from accounting.domain.periods import DAY
from accounting.models import LogSource
from accounting.models.files import UPLOAD_PREFIX
from accounting.sources.base import reader_for
from accounting.sources.files.following import Log, Visit
from accounting.sources.files.stream import open_log
from portal.core.errors import Refusal
from portal.core.files import data_folder, write_atomically

MAX_UPLOAD_BYTES = 500_000_000
MAX_FILES = 100  # which Django holds a request to
DESCRIPTION = (
    f"Up to {MAX_FILES} files of plain text, gzip or bzip2, "
    f"of at most {MAX_UPLOAD_BYTES // 1_000_000} MB in all."
)
TOO_LARGE = f"The upload is over {MAX_UPLOAD_BYTES // 1_000_000} MB. Compress or split the log."
REPLACE_MARK = ".replace"
HELD_SECONDS = DAY


def receive(source: LogSource, upload: UploadedFile, *, replace: bool = False) -> None:
    """Keep a log for the source's next run, unless it is plainly not one that it can read."""
    accept(source, hold(source, [upload]), replace=replace)


def hold(source: LogSource, files: Sequence[UploadedFile]) -> str:
    """Keep the files aside if the source can read them all, and give the upload's token."""
    if sum(file.size or 0 for file in files) > MAX_UPLOAD_BYTES:
        raise Refusal(TOO_LARGE)
    token, reader, faults = token_hex(8), reader_for(source), []
    for number, file in enumerate(files):
        name = re.sub(r"[^A-Za-z0-9._+-]", "_", file.name or "")[-100:]
        path = data_folder("uploads") / f".{source.pk}-{token}.{number:03}-{name}"
        write_atomically(path, file.chunks())
        try:
            with open_log(path) as stream:
                stream.check_format(reader)
        except Refusal as refusal:
            faults.append(f"{name}: {refusal}")
    if faults:
        discard(held(source, token))
        raise Refusal(*faults)
    return token


def held(source: LogSource, token: str) -> list[Log]:
    logs = token.isalnum() and _logs_like(f".{source.pk}-{token}.*")
    if not logs:
        raise Refusal("This upload is no longer kept. Upload its files again.")
    return logs


def accept(source: LogSource, token: str, *, replace: bool = False) -> None:
    """Hand a held upload to the source's next run."""
    mark = REPLACE_MARK if replace else ""
    for log in held(source, token):
        _, tag, name = log.path.name.split("-", 2)
        log.path.rename(data_folder("uploads") / f"{source.pk}-{time.time_ns()}.{tag}{mark}-{name}")


def waiting(source: LogSource) -> list[Log]:
    return _logs_like(f"{source.pk}-*")


def notes_on(visits: Iterable[Visit]) -> Iterator[str]:
    """Say what the counts do not: an upload is gone after its run, so nothing of it can wait."""
    for visit in visits:
        if not visit.name.startswith(UPLOAD_PREFIX):
            continue
        if visit.bytes_waiting:
            yield (
                f"{visit.name}: Its last line is cut short, and was not read. "
                "Upload the log again when it is whole."
            )
        elif not visit.has_news:
            yield f"{visit.name}: This log was read before, and has nothing new."


def discard(logs: Iterable[Log]) -> None:
    """An upload holds personal data, and what could not be read is kept as rejected records."""
    for log in logs:
        log.path.unlink(missing_ok=True)


def discard_abandoned() -> None:
    """Remove the held uploads that nobody has confirmed."""
    for path in data_folder("uploads").glob(".*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - HELD_SECONDS:
                path.unlink()


def _logs_like(pattern: str) -> list[Log]:
    return list(map(_log_at, sorted(data_folder("uploads").glob(pattern))))


def _log_at(path: Path) -> Log:
    _, tag, name = path.name.split("-", 2)
    return Log(path, UPLOAD_PREFIX + name, replace=tag.endswith(REPLACE_MARK))
