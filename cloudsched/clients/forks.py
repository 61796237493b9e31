"""Runs calls side by side, for the HTCondor programs. The bindings would block any thread."""

import multiprocessing
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

MAX_PROCESSES = 20

Result = TypeVar("Result")


def side_by_side(calls: Mapping[str, Callable[[], Result]], seconds: float) -> dict[str, Result]:
    """Give the results of the calls that end in time, by their keys. The others are killed."""
    deadline, results = time.monotonic() + seconds, {}
    with multiprocessing.get_context("fork").Pool(min(len(calls), MAX_PROCESSES) or 1) as pool:
        for key, reply in [(key, pool.apply_async(call)) for key, call in calls.items()]:
            with suppress(multiprocessing.TimeoutError):
                results[key] = reply.get(max(deadline - time.monotonic(), 0))
    return results
