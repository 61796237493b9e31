"""The files of the data folder that belong with the database, and so with a backup."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from zipfile import ZipFile

from django.conf import settings
from django.utils import timezone

from portal.core.files import data_folder

_unpacked: ContextVar[Path] = ContextVar("unpacked")


def add_to(archive: ZipFile) -> None:
    """Add those that the archive does not have yet."""
    added = set(archive.namelist())
    for name in _names_in(settings.DATA_DIR):
        if f"files/{name}" not in added:
            with suppress(FileNotFoundError):  # sent or read since it was listed
                archive.write(settings.DATA_DIR / name, f"files/{name}")


@contextmanager
def unpacked(archive: ZipFile) -> Iterator[Path]:
    """Unpack the files on the data folder's disk, so that putting them in place needs no room."""
    with TemporaryDirectory(prefix=".restore-", dir=settings.DATA_DIR) as staging:
        archive.extractall(staging, [n for n in archive.namelist() if n.startswith("files/")])
        token = _unpacked.set(folder := Path(staging, "files"))
        try:
            yield folder
        finally:
            _unpacked.reset(token)


def belonging_to_database() -> Path:
    """Give the data folder or, to a migration within a restore, the backup's own files."""
    return _unpacked.get(settings.DATA_DIR)


def put_in_place(unpacked: Path) -> Path | None:
    """Give the data folder these files and no others. Returns where any others were moved.

    The restored database does not know of those: SSM would send a message that the portal could
    never withdraw, and an upload would be read into whichever source has its number.
    """
    for pattern in settings.BACKED_UP_FILES:
        data_folder(Path(pattern).parts[0])
    names, set_aside = _names_in(unpacked), None
    if others := set(_names_in(settings.DATA_DIR)) - set(names):
        set_aside = Path(
            mkdtemp(prefix=f"set-aside-{timezone.now():%Y-%m-%d}-", dir=settings.DATA_DIR)
        )
        for name in others:
            _move(settings.DATA_DIR / name, set_aside / name)
    for name in names:
        _move(unpacked / name, settings.DATA_DIR / name)
    return set_aside


def _names_in(folder: Path) -> list[Path]:
    """List the files that match the backup's patterns, so that no backup can put a key in place."""
    found = (path for pattern in settings.BACKED_UP_FILES for path in folder.glob(pattern))
    return sorted(path.relative_to(folder) for path in found)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
