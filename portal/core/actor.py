"""Who is acting right now, for the change log and for task runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from django.db.models import TextChoices

if TYPE_CHECKING:
    from portal.core.models import User


class Channel(TextChoices):
    ADMIN = "admin"
    API = "api", "API"
    COMMAND = "command"
    TASK = "task"


# The user is looked up late, since the API authenticates after the middleware has run.
_actor: ContextVar[tuple[Channel, Callable[[], "User | None"]]] = ContextVar(
    "actor", default=(Channel.COMMAND, lambda: None)
)


@contextmanager
def acting(channel: Channel, get_user: Callable[[], "User | None"]) -> Iterator[None]:
    token = _actor.set((channel, get_user))
    try:
        yield
    finally:
        _actor.reset(token)


def current_channel() -> Channel:
    return _actor.get()[0]


def current_user() -> "User | None":
    """The person behind this request or task; None for commands and scheduled tasks."""
    return _actor.get()[1]()
