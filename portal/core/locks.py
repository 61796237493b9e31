"""Named locks that end with the process that holds them, so a crash never leaves one behind."""

import fcntl
import hashlib
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from django.db import Error, connection

from portal.core.files import data_folder

_open_lock_files: set[int] = set()


def exclusive(name: str, *, wait: bool = True) -> AbstractContextManager[bool]:
    """Take the lock `name` across all of the portal's processes, and yield whether that worked.

    Take it before a transaction begins, not inside one, and never twice in one call chain.
    """
    digest = hashlib.blake2b(name.encode(), digest_size=8).digest()
    key = int.from_bytes(digest, signed=True)
    return _advisory_lock(key, wait) if connection.vendor == "postgresql" else _file_lock(key, wait)


def is_locked(name: str) -> bool:
    """Whether another process or thread has the lock at this moment."""
    with exclusive(name, wait=False) as is_free:
        return not is_free


@contextmanager
def _advisory_lock(key: int, wait: bool) -> Iterator[bool]:
    query = "SELECT true FROM pg_advisory_lock(%s)" if wait else "SELECT pg_try_advisory_lock(%s)"
    with connection.cursor() as cursor:
        cursor.execute(query, [key])
        (taken,) = cursor.fetchone()
    try:
        yield taken
    finally:
        if taken:
            try:
                with connection.cursor() as cursor:
                    cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
            except Error:
                connection.close()  # the lock goes with the session


@contextmanager
def _file_lock(key: int, wait: bool) -> Iterator[bool]:
    descriptor = os.open(data_folder("locks") / str(key), os.O_CREAT | os.O_RDWR, 0o600)
    _open_lock_files.add(descriptor)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        taken = False
    else:
        taken = True
    try:
        yield taken
    finally:
        _open_lock_files.discard(descriptor)
        os.close(descriptor)


def _leave_locks_to_parent() -> None:
    while _open_lock_files:
        os.close(_open_lock_files.pop())


os.register_at_fork(after_in_child=_leave_locks_to_parent)
