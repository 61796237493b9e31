"""Reading on a second connection, and so on a second core, while the caller works."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.db import connection, connections

Key = TypeVar("Key")
Result = TypeVar("Result")

WORTH_A_CONNECTION = 5  # reads


def read_ahead(read: Callable[[Key], Result], keys: Sequence[Key]) -> Iterator[Result]:
    """Give what `read` gives for each key. Each is read while the caller has the one before."""
    # Another connection would not see what a transaction has written.
    if connection.in_atomic_block or len(keys) < WORTH_A_CONNECTION:
        yield from map(read, keys)
        return
    with ThreadPoolExecutor(1) as thread:
        try:
            upcoming = thread.submit(read, keys[0])
            for key in keys[1:]:
                ready, upcoming = upcoming, thread.submit(read, key)
                yield ready.result()
            yield upcoming.result()
        finally:
            thread.submit(connections.close_all)
