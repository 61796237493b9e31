"""Parses chunks on the other cores, while this process stores their records.

The workers are forked by hand, since a Celery worker's child may not use `multiprocessing`, and a
pool's threads and pipes would cost a third of the storing process's time. A chunk goes to its
worker through shared memory. A worker ends when its pipe closes, so a killed ingest leaves none.
"""

import gc
import os
from collections import deque
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import chain, cycle
from mmap import mmap
from multiprocessing import Pipe
from typing import Any, TypeVar

import numpy as np

from accounting.domain.columns import objects
from accounting.domain.grouping import Numbering
from accounting.sources.files.stream import MAX_CHUNK_BYTES
from accounting.sources.readers.chunks import Chunk, Parsed

Item = TypeVar("Item")
Label = TypeVar("Label")
Parse = Callable[[Chunk], Parsed]

# Three workers parse faster than one process can store.
WORKERS = min(os.cpu_count() or 1, 3)
# Less than this is parsed sooner than a worker starts.
SMALL_CHUNK_BYTES = 1 << 20
REPEATING = (("jobs", "account"), ("jobs", "identity"), ("submissions", "identity"))


class _SentOnce:
    """Sends each value of a column down a pipe once, and from then on its number."""

    def __init__(self, table: str, name: str) -> None:
        self._table, self._name = table, name
        self._sent, self._received = Numbering[Hashable](), objects([])

    def pack(self, parsed: Parsed) -> list[Hashable]:
        """Put numbers in the column, and give the values that are new."""
        rows, known = getattr(parsed, self._table), len(self._sent.values)
        rows[self._name] = self._sent.numbers(rows[self._name].tolist())
        return self._sent.values[known:]

    def unpack(self, parsed: Parsed, new: list[Hashable]) -> None:
        rows = getattr(parsed, self._table)
        self._received = np.concatenate([self._received, objects(new)])
        rows[self._name] = self._received[rows[self._name]]


class Worker:
    def __init__(self, parse: Parse) -> None:
        self._buffer = mmap(-1, MAX_CHUNK_BYTES)
        self._repeating = [_SentOnce(*column) for column in REPEATING]
        self._pipe, its_pipe = Pipe()
        self._pid = os.fork()
        if self._pid:
            its_pipe.close()
            return
        try:
            self._pipe.close()
            os.nice(5)  # storing is the bottleneck, and the portal has pages to serve
            # Parsing makes tuples by the million and next to no cycles, so collect between chunks.
            gc.freeze()
            gc.disable()
            while True:
                gc.collect()
                size, empty_chunk = its_pipe.recv()
                try:
                    parsed = parse(empty_chunk._replace(data=memoryview(self._buffer)[:size]))
                    its_pipe.send((parsed, [each.pack(parsed) for each in self._repeating]))
                except Exception as error:
                    its_pipe.send(error)
        finally:
            os._exit(0)  # without the parent's clean-up, whose connections these are

    def start(self, chunk: Chunk) -> None:
        self._buffer[: len(chunk.data)] = chunk.data
        self._pipe.send((len(chunk.data), chunk._replace(data=b"")))

    def result(self) -> Parsed:
        result = self._pipe.recv()
        if isinstance(result, Exception):
            raise result
        parsed, new = result
        for column, its_new in zip(self._repeating, new, strict=True):
            column.unpack(parsed, its_new)
        return parsed

    def close(self) -> None:
        self._pipe.close()
        os.waitpid(self._pid, 0)
        self._buffer.close()


class Lookahead:
    """Fetches each next item in a thread, so that files are read while the caller stores."""

    _upcoming: Future[Any] | None = None

    def over(self, items: Iterator[Item]) -> Iterator[Item]:
        with ThreadPoolExecutor(1) as thread:
            self._upcoming = thread.submit(next, items, None)
            while (item := self._upcoming.result()) is not None:
                self._upcoming = thread.submit(next, items, None)
                yield item

    def has_next(self) -> bool:
        """Tell whether another item is waiting."""
        upcoming = self._upcoming
        return bool(upcoming and upcoming.done() and not upcoming.exception() and upcoming.result())


def parse_all(
    parse: Parse,
    chunks: Iterable[tuple[Label, Chunk]],
    weight: int = 1,
    lookahead: Lookahead | None = None,
) -> Generator[tuple[Label, Parsed], None, None]:
    """Give each chunk's records, in order, with the label that the chunk came with.

    Another thread may be the one to ask for a chunk, so giving one must need no query. A byte of
    these chunks takes as long to parse as `weight` bytes of a log.
    """
    rest, bytes_seen = iter(chunks), 0
    for label, chunk in rest:
        bytes_seen += len(chunk.data) * weight
        if bytes_seen < SMALL_CHUNK_BYTES:
            yield label, parse(chunk)
            continue
        # Closed last to first, as each worker holds copies of the pipes of those before it.
        with ExitStack() as stack:
            # Forked here, before there is a thread that might hold a lock.
            workers = [stack.enter_context(closing(Worker(parse))) for _ in range(WORKERS)]
            yield from (lookahead or Lookahead()).over(
                _in_turn(workers, chain([(label, chunk)], rest))
            )


def _in_turn(
    workers: list[Worker], chunks: Iterable[tuple[Label, Chunk]]
) -> Iterator[tuple[Label, Parsed]]:
    busy: deque[tuple[Label, Worker]] = deque()
    for worker, (label, chunk) in zip(cycle(workers), chunks):
        done = [(busy.popleft()[0], worker.result())] if len(busy) == len(workers) else []
        worker.start(chunk)
        busy.append((label, worker))
        yield from done
    for label, worker in busy:
        yield label, worker.result()
