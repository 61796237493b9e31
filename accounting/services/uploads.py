"""Logs that were sent to the portal. Each waits in the data folder until its source's next run."""

import re
import time
from collections.abc import Iterable
from secrets import token_hex

from django.core.files.uploadedfile import UploadedFile

from accounting.domain.logstream import open_log
from accounting.models import LogSource
from accounting.services.files import Log
from portal.core.errors import Refusal
from portal.core.files import data_folder, write_atomically

MAX_UPLOAD_BYTES = 500_000_000
DESCRIPTION = f"Plain text, gzip or bzip2, of at most {MAX_UPLOAD_BYTES // 1_000_000} MB."
TOO_LARGE = f"The upload is over {MAX_UPLOAD_BYTES // 1_000_000} MB. Compress or split the log."


def receive(source: LogSource, upload: UploadedFile) -> None:
    """Keep a log for the source's next run, unless it is plainly not one that it can read."""
    name = re.sub(r"[^A-Za-z0-9._+-]", "_", upload.name or "")[-100:]
    if (upload.size or 0) > MAX_UPLOAD_BYTES:
        raise Refusal(f"{name}: {TOO_LARGE}")
    folder = data_folder("uploads")
    draft = folder / f".{token_hex(8)}"
    try:
        write_atomically(draft, upload.chunks())
        with open_log(draft) as stream:
            stream.check_format(source.reader)
        draft.rename(folder / f"{source.pk}-{time.time_ns()}{draft.name}-{name}")
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from refusal
    finally:
        draft.unlink(missing_ok=True)


def waiting(source: LogSource) -> list[Log]:
    paths = sorted(data_folder("uploads").glob(f"{source.pk}-*"))
    return [Log.at(path, f"upload/{path.name.split('-', 2)[2]}") for path in paths]


def discard(logs: Iterable[Log]) -> None:
    """An upload holds personal data, and what could not be read is kept as rejected records."""
    for log in logs:
        log.path.unlink(missing_ok=True)
