"""Logs that were sent to the portal. Each waits in the data folder until its source's next run.

An upload is first received and then confirmed, so that what it would replace can be shown between.
"""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from secrets import token_hex

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.utils import timezone

from accounting.models import LogFile, LogSource, Upload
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
ABANDONED_AFTER = timedelta(days=1)


def keep(source: LogSource, files: Sequence[UploadedFile]) -> str:
    """Keep the files if the source can read them all, and give the upload's token."""
    if sum(file.size or 0 for file in files) > MAX_UPLOAD_BYTES:
        raise Refusal(TOO_LARGE)
    token, reader, uploads, faults = token_hex(8), reader_for(source), [], []
    for file in files:
        name = re.sub(r"[^A-Za-z0-9._+-]", "_", file.name or "")[-100:]
        # A run reads files in the order of their names, and a reader may go by a name's end.
        file_name = f"{source.pk}-{time.time_ns()}_{token_hex(4)}-{name}"
        uploads.append(upload := Upload(source=source, token=token, name=name, file_name=file_name))
        write_atomically(upload.path, file.chunks())
        try:
            with open_log(upload.path) as stream:
                stream.check_format(reader)
        except Refusal as refusal:
            faults.append(f"{name}: {refusal}")
    if faults:
        for upload in uploads:
            upload.path.unlink()
        raise Refusal(*faults)
    Upload.objects.bulk_create(uploads)
    return token


def unconfirmed(source: LogSource, token: str) -> list[Log]:
    return list(map(_as_log, _unconfirmed(source, token)))


def confirm(source: LogSource, token: str, *, replace: bool = False) -> None:
    """Hand an upload to the source's next run."""
    _unconfirmed(source, token).update(is_confirmed=True, replaces=replace)


def waiting(source: LogSource) -> list[Log]:
    return list(map(_as_log, source.uploads.filter(is_confirmed=True)))


def notes_on(visits: Iterable[Visit]) -> Iterator[str]:
    """Say what the counts do not: an upload is gone after its run, so nothing of it can wait."""
    for visit in visits:
        if visit.log.kind != LogFile.Kind.UPLOAD:
            continue
        if visit.bytes_waiting:
            yield (
                f"{visit.log.name}: Its last line is cut short, and was not read. "
                "Upload the log again when it is whole."
            )
        elif not visit.has_news:
            yield f"{visit.log.name}: This log was read before, and has nothing new."


def discard(logs: Iterable[Log]) -> None:
    """Remove uploads, which hold personal data. Their rejected records stay."""
    Upload.objects.filter(file_name__in=[log.path.name for log in logs]).delete()


def discard_abandoned() -> None:
    """Remove the uploads that nobody has confirmed, and the files that a kill left with no row."""
    long_ago = timezone.now() - ABANDONED_AFTER
    Upload.objects.filter(is_confirmed=False, received_at__lt=long_ago).delete()
    known = set(Upload.objects.values_list("file_name", flat=True))
    for path in data_folder("uploads").iterdir():
        with suppress(FileNotFoundError):
            if path.name not in known and path.stat().st_mtime < long_ago.timestamp():
                path.unlink()


def _unconfirmed(source: LogSource, token: str) -> QuerySet[Upload]:
    uploads = source.uploads.filter(token=token, is_confirmed=False)
    if not (token.isalnum() and uploads):
        raise Refusal("This upload is no longer kept. Upload its files again.")
    return uploads


def _as_log(upload: Upload) -> Log:
    return Log(upload.path, f"upload/{upload.name}", upload.replaces, LogFile.Kind.UPLOAD)
