"""Whether a source is giving jobs. Its badge and its findings both come from here."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from django.db.models import Count, Max, Q, QuerySet, Sum

from accounting.models import LogSource
from accounting.sources.retired import Retired
from portal.core.locks import is_locked

SILENT_AFTER = timedelta(hours=24)


class State(StrEnum):
    READING = "reading"
    ERROR = "error"
    INTERRUPTED = "interrupted"
    OFF = "not scheduled"
    RETIRED = "CE retired"
    HOST_SILENT = "host silent"
    NOT_READ = "not read yet"
    NO_JOBS = "no jobs yet"
    SILENT = "silent"
    REJECTING = "records rejected"
    OK = "OK"


def with_facts(sources: QuerySet[LogSource]) -> QuerySet[Any]:
    """Add what `state_of` and `last_heard` need, in a fixed number of queries."""
    return sources.prefetch_related("shippers").annotate(
        records_read=Sum("files__read", default=0),
        records_rejected=Sum("files__rejected", default=0),
        batch_logs=Count("files", filter=Q(files__is_ce_log=False)),
        last_grew=Max("files__read_at", filter=Q(files__stored__gt=0)),
    )


def last_heard(source: Any) -> datetime | None:
    """Give when the source last gave a job or, if it has only CE logs, a CE record."""
    return source.last_job_at or (None if source.batch_logs else source.last_grew)


def state_of(source: Any, now: datetime, retired: Retired | None = None) -> State:
    """Give the source's state. With `retired`, a retired CE's silence is no fault."""
    shippers, heard_at = source.shippers.all(), last_heard(source)
    silent = [shipper for shipper in shippers if shipper.is_silent(now)]
    facts = {
        State.READING: source.unfinished and is_locked(source.lock_name),
        State.ERROR: source.last_error or any(shipper.last_error for shipper in shippers),
        State.INTERRUPTED: source.unfinished,
        State.OFF: not source.enabled,
        State.HOST_SILENT: any(
            not (retired and retired.has_shipper(shipper, source)) for shipper in silent
        ),
        State.NOT_READ: not heard_at and not source.last_read_at,
        State.NO_JOBS: not heard_at,
        State.SILENT: heard_at and now - heard_at > SILENT_AFTER,
        State.REJECTING: source.records_rejected,
    }
    state = next((state for state, holds in facts.items() if holds), State.OK)
    is_quiet = state is State.SILENT or not source.enabled
    return State.RETIRED if is_quiet and retired and retired.has_source(source) else state
