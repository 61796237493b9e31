"""Keeping a fault in one check, card or metric from taking the others with it."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

from django.db import connection, transaction

from portal.core.errors import Refusal

logger = logging.getLogger(__name__)


@dataclass
class Attempt:
    error: str = ""  # the name of the exception's class, if there was one


@contextmanager
def contained(what: str) -> Iterator[Attempt]:
    """Log an exception of the block and go on. The caller must show that the attempt failed."""
    attempt = Attempt()
    try:
        # A savepoint keeps the caller's transaction usable on PostgreSQL. No transaction is begun
        # for it, since on SQLite that would stop every writer.
        with transaction.atomic() if connection.in_atomic_block else nullcontext():
            yield attempt
    except Exception as error:
        attempt.error = type(error).__name__
        # An exception's text may quote a secret. Only a refusal's is written for people.
        cause = f"{attempt.error}: {error}" if isinstance(error, Refusal) else attempt.error
        frames = "".join(traceback.format_tb(error.__traceback__))
        logger.error("%s failed.\nTraceback (most recent call last):\n%s%s", what, frames, cause)
