"""Calls to one cloud or pool. They run in a thread, so that a hung one delays no other."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from django.conf import settings

from cloudsched.clients.base import CloudClient
from cloudsched.models import Cloud, VMLife
from cloudsched.polling.connections import call_cloud
from portal.core.errors import Refusal
from portal.core.text import storable
from portal.core.threads import in_thread

# Well within the time for which an unlisted VM counts, whatever the settings allow a poll.
MAX_SECONDS = 120

Result = TypeVar("Result")


@dataclass(frozen=True)
class Deed:
    """One thing that a cycle did, or failed to do."""

    subject: str
    text: str
    succeeded: bool = True

    def __str__(self) -> str:
        return storable(f"{self.subject}: {self.text}")


@dataclass(frozen=True)
class Errand:
    """Calls that are under way, and the function that stores their replies."""

    reply: Future[Any]
    store: Callable[[Any], list[Deed]]

    def finish(self) -> list[Deed]:
        return self.store(self.reply.result())


def noted(life: VMLife, text: str, *, succeeded: bool = True) -> Deed:
    """Add an event to a VM's life and save it. The caller has locked the cloud's row."""
    life.note(text)
    life.save_changes()
    return Deed(f"{life.cloud}: {life}", text, succeeded)


def deadline_seconds() -> float:
    return min(settings.POLL_DEADLINE_SECONDS, MAX_SECONDS)


def call_in_turn(
    cloud: Cloud,
    calls: Sequence[Callable[[CloudClient], Result]],
    store: Callable[[list[Result | Refusal]], list[Deed]],
) -> Errand:
    """Make the calls one by one, up to the first that fails. `store` gets a reply for each made."""
    return Errand(in_thread(partial(_in_turn, cloud, calls)), store)


def _in_turn(
    cloud: Cloud, calls: Sequence[Callable[[CloudClient], Result]]
) -> list[Result | Refusal]:
    replies: list[Result | Refusal] = []
    seconds = deadline_seconds()
    last_start = time.monotonic() + seconds / 2
    for call in calls:
        if replies and time.monotonic() > last_start:
            break
        try:
            replies.append(call_cloud(cloud, call, seconds))
        except Refusal as refusal:
            return [*replies, refusal]
    return replies
