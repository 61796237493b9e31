"""The folder of messages that wait to be sent: a `dirq` simple queue, as APEL's SSM reads one."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from dirq.QueueSimple import QueueSimple
from django.conf import settings

from portal.core.files import data_folder, write_atomically

OUTBOX_FOLDER = "apel/outgoing"
# Held by whoever takes messages out.
SEND_LOCK = "apel:send"
ABANDONED_AFTER_SECONDS = 3600


class Outbox:
    def __init__(self, after: str = "") -> None:
        """Name what is added to follow `after` and all that waits, whatever the clock says."""
        self._after, self._newest = after, ""
        data_folder("apel")
        self.folder = settings.DATA_DIR / OUTBOX_FOLDER
        self._drafts = data_folder("apel/drafts")
        self._queue = QueueSimple(str(self.folder))

    def add(self, text: str, note: Callable[[str], object]) -> None:
        """Add a message so that it survives a power cut. `note` gets its name before it appears."""
        # dirq's own `add` does not sync, and names a message by the clock alone.
        draft = self._drafts / uuid4().hex
        try:
            write_atomically(draft, text.encode("ascii"))
            name = self._move_in(draft, note)
            _sync((self.folder / name).parent)
            _sync(self.folder)
        except OSError as error:
            draft.unlink(missing_ok=True)
            raise OSError(error.errno, error.strerror or str(error), str(self.folder)) from error

    def names(self) -> list[str]:
        """List the messages, oldest first."""
        return list(self._queue)

    def read(self, name: str) -> bytes | None:
        """Give a message's text, or None if it has gone."""
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError:
            return None

    def remove(self, name: str) -> None:
        # Not through dirq's locks: one left by a killed sender would let later messages overtake.
        (self.folder / name).unlink(missing_ok=True)

    def tidy(self) -> None:
        """Clear away empty folders, and what killed writers left."""
        self._queue.purge()
        for draft in self._drafts.iterdir():
            with suppress(FileNotFoundError):
                if draft.stat().st_mtime < time.time() - ABANDONED_AFTER_SECONDS:
                    draft.unlink()

    def _move_in(self, draft: Path, note: Callable[[str], object]) -> str:
        self._newest = self._newest or max([self._after, *self.names()])
        while True:
            self._newest = _name_after(self._newest)
            path = self.folder / self._newest
            note(self._newest)
            path.parent.mkdir(exist_ok=True)
            try:
                path.hardlink_to(draft)
            except FileExistsError:
                continue
            except FileNotFoundError:
                if draft.exists():  # a sender has just cleared the empty folder away
                    continue
                raise
            draft.unlink()
            return self._newest


def _name_after(name: str) -> str:
    """Make a later name, as dirq does: MINUTE/SECONDS MICROSECONDS DIGIT, in hexadecimal."""
    previous = int(name[9:17], 16) * 1_000_000 + int(name[17:22], 16) if name else 0
    seconds, microseconds = divmod(max(int(time.time() * 1e6), previous + 1), 1_000_000)
    return f"{seconds - seconds % 60:08x}/{seconds:08x}{microseconds:05x}0"


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
