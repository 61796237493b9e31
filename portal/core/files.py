"""The data folder, and files that are never seen half written."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from django.conf import settings


def data_folder(name: str, *, public: bool = False) -> Path:
    """A folder inside PORTAL_DATA_DIR, made on first use and private unless it is `public`."""
    folder: Path = settings.DATA_DIR / name
    if not folder.is_dir():
        folder.mkdir(mode=0o700, exist_ok=True)
        if public:
            folder.chmod(0o755)  # whatever the umask
    return folder


def write_atomically(path: Path, content: bytes | Iterable[bytes], *, public: bool = False) -> None:
    with replacing(path, public=public) as draft:
        draft.writelines([content] if isinstance(content, bytes) else content)


@contextmanager
def replacing(path: Path, *, public: bool = False) -> Iterator[IO[bytes]]:
    """Replace the file in one step. If that fails, as on a full disk, the old file is untouched."""
    draft = NamedTemporaryFile(dir=path.parent, prefix=".", suffix=".part", delete=False)  # noqa: SIM115
    try:
        with draft:
            yield draft
            draft.flush()
            os.fchmod(draft.fileno(), 0o644 if public else 0o600)
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)
    except BaseException as error:
        Path(draft.name).unlink(missing_ok=True)
        if isinstance(error, OSError) and error.errno and not error.filename:
            error.filename = str(path)
        raise
