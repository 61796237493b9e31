"""Parses chunks on the other cores, while this process stores the batches.

The workers are forked by hand, since a Celery worker's child may not use `multiprocessing`, and a
pool's threads and pipes would cost a third of the storing process's time. A chunk goes to its
worker through shared memory. A worker ends when its pipe closes, so a killed ingest leaves none.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from mmap import mmap
from multiprocessing import Pipe
from typing import TypeVar

from accounting.domain.batches import Batch, Chunk
from accounting.domain.logstream import MAX_CHUNK_BYTES

Label = TypeVar("Label")
Parse = Callable[[Chunk], Batch]

# Three workers parse faster than one process can store.
WORKERS = 3
# Less than this is parsed sooner than a worker starts.
SMALL_CHUNK_BYTES = 1 << 20


class Worker:
    def __init__(self, parse: Parse) -> None:
        self._buffer = mmap(-1, MAX_CHUNK_BYTES)
        self._pipe, its_pipe = Pipe()
        self._pid = os.fork()
        if self._pid:
            its_pipe.close()
            return
        try:
            self._pipe.close()
            os.nice(5)  # storing is the bottleneck, and the portal has pages to serve
            while True:
                size, empty_chunk = its_pipe.recv()
                try:
                    its_pipe.send(parse(empty_chunk._replace(data=self._buffer[:size])))
                except Exception as error:
                    its_pipe.send(error)
        finally:
            os._exit(0)  # without the parent's clean-up, whose connections these are

    def start(self, chunk: Chunk) -> None:
        self._buffer[: len(chunk.data)] = chunk.data
        self._pipe.send((len(chunk.data), chunk._replace(data=b"")))

    def result(self) -> Batch:
        result = self._pipe.recv()
        if isinstance(result, Exception):
            raise result
        return result

    def close(self) -> None:
        self._pipe.close()
        os.waitpid(self._pid, 0)
        self._buffer.close()


def parse_all(
    parse: Parse, chunks: Iterable[tuple[Label, Chunk]]
) -> Generator[tuple[Label, Batch], None, None]:
    """Give each chunk's batch, in order, with the label that the chunk came with."""
    workers: list[Worker] = []
    busy: deque[tuple[Label, Worker]] = deque()
    bytes_seen = 0
    try:
        for label, chunk in chunks:
            bytes_seen += len(chunk.data)
            if bytes_seen < SMALL_CHUNK_BYTES:
                yield label, parse(chunk)
            elif len(workers) < WORKERS:
                workers.append(Worker(parse))
                workers[-1].start(chunk)
                busy.append((label, workers[-1]))
            else:
                done, worker = busy.popleft()
                batch = worker.result()
                worker.start(chunk)
                busy.append((label, worker))
                yield done, batch
        for done, worker in busy:
            yield done, worker.result()
    finally:
        # Each worker holds copies of the pipes of those before it.
        for worker in reversed(workers):
            worker.close()
