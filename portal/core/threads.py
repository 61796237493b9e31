"""The one way to leave a call that hangs. It imports no framework."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")


def in_thread(work: Callable[[], Result]) -> Future[Result]:
    """Start `work` in a thread that can be left behind. `.result(seconds)` waits for it.

    Socket time-outs alone would miss a reply that trickles in.
    """
    outcome = Future[Result]()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    # Not an executor: the interpreter would wait for its threads at exit.
    Thread(target=run, daemon=True).start()
    return outcome
