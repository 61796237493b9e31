"""The published files. Their paths mirror their URLs, so any web server can serve them.

public/crr/SITE.json      each with a twin, SITE.json.gz
public/crr.json           a link to the default site's
public/1.5/...            the same for ?version=1.5
"""

import gzip
import hashlib
import os
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils.http import http_date

from crr.domain.entries import DEFAULT_VERSION, VERSIONS, Version
from portal.core.files import data_folder, write_atomically


class PublicFile(NamedTuple):
    content: bytes
    etag: str
    last_modified: str


# Each file as this process last read it, with what `stat` said of it then.
_last_read: dict[Path, tuple[tuple[int, ...], PublicFile]] = {}


def read(site_name: str | None, version: Version, *, gzipped: bool = False) -> PublicFile:
    """Read a file, at the cost of one system call if it has not been replaced since last time."""
    path = path_of(site_name, version, gzipped=gzipped)
    status = path.stat()
    identity = (status.st_ino, status.st_mtime_ns, status.st_size)
    known_identity, file = _last_read.get(path, (None, None))
    if file is None or identity != known_identity:
        content = path.read_bytes()
        etag = f'"{hashlib.sha256(content).hexdigest()[:32]}"'
        file = PublicFile(content, etag, http_date(status.st_mtime))
        _last_read[path] = identity, file
    return file


def path_of(site_name: str | None, version: Version, *, gzipped: bool = False) -> Path:
    """The file of a site's document; with no name, the default site's."""
    name = f"crr/{site_name}.json" if site_name else "crr.json"
    return _join(settings.DATA_DIR, _root(version), f"{name}.gz" if gzipped else name)


_join = lru_cache(maxsize=1024)(Path)  # making a Path costs more than the rest of a download


def all_paths(site_name: str | None) -> list[Path]:
    return [path_of(site_name, v, gzipped=gzipped) for v in VERSIONS for gzipped in (False, True)]


def write(site_name: str, version: Version, content: bytes) -> None:
    for folder in ("public", _root(version), f"{_root(version)}/crr"):
        data_folder(folder, public=True)
    write_atomically(path_of(site_name, version), content, public=True)
    compressed = gzip.compress(content, mtime=0)
    write_atomically(path_of(site_name, version, gzipped=True), compressed, public=True)


def remove_all_but(site_names: Collection[str]) -> None:
    """Remove every other file, the leavings of a killed writer included."""
    wanted = {path for name in site_names for path in all_paths(name)}
    for version in VERSIONS:
        for path in set(Path(settings.DATA_DIR, _root(version)).glob("crr/*")) - wanted:
            path.unlink(missing_ok=True)


def link_default(site_name: str | None) -> None:
    for link, path in zip(all_paths(None), all_paths(site_name), strict=True):
        target = path.relative_to(link.parent)
        if not (site_name and path.exists()):
            link.unlink(missing_ok=True)
        elif not (link.is_symlink() and link.readlink() == target):
            draft = path.with_name(f".{os.getpid()}.link")
            draft.symlink_to(target)
            draft.replace(link)


def _root(version: Version) -> str:
    return "public" if version == DEFAULT_VERSION else f"public/{version}"
