"""A backup and a restore within one test's transaction. The system tests make real ones."""

import io
from zipfile import ZipFile

from django.db import transaction
from django.test import TestCase

from portal.core.backup import files
from portal.core.backup.signals import restored, restoring

MADE_AT = "2025-11-01 03:00:00 UTC"


class Backup:
    """The tables go back to a savepoint. The files and the signals are as in a real restore."""

    def __init__(self):
        self._savepoint, self._file = transaction.savepoint(), io.BytesIO()
        with ZipFile(self._file, "w") as archive:
            files.add_to(archive)

    def restore(self, sent=None):
        transaction.savepoint_rollback(self._savepoint)
        with (
            TestCase.captureOnCommitCallbacks(execute=True),
            ZipFile(self._file) as archive,
            files.unpacked(archive) as unpacked,
        ):
            restoring.send(None, former_data_dir=sent)
            files.put_in_place(unpacked)
            restored.send(None, made_at=MADE_AT, former_data_dir=sent)
