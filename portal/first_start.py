"""What the settings make the first time that they are read: the data folder and its keys."""

import base64
import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.exceptions import ImproperlyConfigured


def make_data_folder(path: Path) -> Path:
    """Others may pass through the folder, to reach the published files, but not list it."""
    try:
        path.mkdir(mode=0o711, parents=True, exist_ok=True)
        for name in ("keys", "queue"):
            (path / name).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"PORTAL_DATA_DIR {path}: {error.strerror}") from None
    return path.resolve()


def private_file(path: Path) -> Path:
    """Make the file before SQLite does, which would let everyone read it."""
    if not path.exists():
        path.touch(mode=0o600)
    return path


def stored_key(path: Path) -> str:
    """Read a key file, generating it if it is missing. Racing processes get the same key."""
    if not path.exists():
        with NamedTemporaryFile(dir=path.parent, buffering=0) as draft, suppress(FileExistsError):
            draft.write(base64.urlsafe_b64encode(secrets.token_bytes(32)))
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
