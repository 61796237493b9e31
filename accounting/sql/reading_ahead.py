"""Reading on a second connection, and so on a second core, while the caller works."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from django.db import connection, connections

Key = TypeVar("Key")
Result = TypeVar("Result")

WORTH_A_CONNECTION = 5  # reads


@contextmanager
def meanwhile() -> Iterator[Callable[[Callable[[], Any]], Callable[[], Any]]]:
    """Give a function that starts a read, and gives a function that waits for its result."""
    if connection.in_atomic_block:  # another connection would not see what it has written
        yield lambda read: read
        return
    with ThreadPoolExecutor(1) as thread:
        try:
            yield lambda read: thread.submit(read).result
        finally:
            thread.submit(connections.close_all)


def read_ahead(read: Callable[[Key], Result], keys: Sequence[Key]) -> Iterator[Result]:
    """Give what `read` gives for each key. Each is read while the caller has the one before."""
    if len(keys) < WORTH_A_CONNECTION:
        yield from map(read, keys)
        return
    with meanwhile() as start:
        upcoming = start(partial(read, keys[0]))
        for key in keys[1:]:
            ready, upcoming = upcoming, start(partial(read, key))
            yield ready()
        yield upcoming()
