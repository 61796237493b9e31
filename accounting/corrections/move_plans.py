"""Giving a source another time zone, cluster or site, and saying beforehand what that moves."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from accounting.apel.foresight import SentMonths, warnings_of_correction
from accounting.corrections.consequences import (
    Forecast,
    for_other_jobs,
    for_shippers,
    months_served,
)
from accounting.corrections.erasing import note_erasure
from accounting.corrections.forgetting import refuse_while_forgetting
from accounting.corrections.moved import Moved
from accounting.corrections.moving import carry_out_move, is_settled, owed_moves
from accounting.corrections.scope import Scope, frozen_months_of, has_stored
from accounting.domain.matching import MAX_LAG, MAX_LEAD
from accounting.domain.paths import fixed_part, is_within
from accounting.domain.periods import DAY, month_of
from accounting.models import Job, LogSource, Placement, log_folders
from accounting.sql.rehearsal import rehearsal
from portal.core.actor import current_user
from portal.core.errors import Conflict, Refusal
from portal.core.models import Change, Site, lock_row
from portal.core.text import counted
from portal.core.validation import validate

# Of jobs and CE records. It bounds the time that a page takes.
ROWS_FOR_A_PAGE = 200_000
UNTRIED = (
    "These are too many to try here, so this preview cannot say how many will be merged or, for a "
    "frozen month, kept. The command's --dry-run can."
)


@dataclass(frozen=True)
class MovePlan(Forecast):
    moved: Moved
    is_partial: bool = False  # the move was not tried, so its counts are upper bounds

    @property
    def merged(self) -> int | None:
        return None if self.is_partial else self.moved.merged

    @property
    def kept(self) -> int | None:
        return None if self.is_partial else self.moved.kept


def begin_change(source: LogSource, settings: dict[str, str]) -> None:
    """Save the source's new `time_zone` and `cluster`. Its jobs are then owed a move."""
    _changed(source, settings).save(update_fields=list(settings))


def plan_change(source: LogSource, **settings: str) -> MovePlan:
    """Say what `begin_change` would come to."""
    changed = _changed(source, settings)
    begin = partial(begin_change, settings=settings)
    plan = _tried(changed, owed_moves(changed), begin, [source.site], ROWS_FOR_A_PAGE)
    return plan if plan.moved else replace(plan, details=["No stored record moves."])


def warning_of_move(source: LogSource) -> str:
    """Tell of a source that has just been saved whether that moves anything. Empty if not."""
    if is_settled(source) or not has_stored(source):
        return ""
    return "This moves the source's stored jobs. accounting_ingest --dry-run says how many."


def sent_months_of_move(source: LogSource, sites: list[Site]) -> list[str]:
    """Name the sites' sent months that a move may change, without trying it.

    The source is at the first site, and has its new settings, which need not be saved.
    """
    scope = Scope(sites[0], source)
    months = months_served(scope)
    if source.accounts.exclude(time_zone__in=["", source.time_zone]).exists():
        months |= _months_near(scope.jobs, "end_time", DAY, DAY)
    if sites[-1].accounts.exclude(source=source).exists():  # jobs that its CE records may find
        months |= _months_near(scope.ce_records, "timestamp", MAX_LAG, MAX_LEAD)
    return [
        warning
        for site in dict.fromkeys(sites)
        for warning in warnings_of_correction(site, months, is_sure=False)
    ]


def begin_site_move(source: LogSource, site: Site) -> None:
    """Give the source to the site, with all that hangs on it. Its jobs are then owed a move."""
    if (former := source.site) == site:
        return
    _check_site_move(source, site)
    with transaction.atomic():
        lock_row(source)
        source.refresh_from_db()
        if source.site != former:
            raise Conflict(f'"{source}" has just been moved to another site.')
        Change.record(former, {"log source": (source.name, None)})
        Placement.objects.update_or_create(source=source, defaults={"former_site": former})
        source.forgettings.update(site=site)
        for erasure in former.erasures.all():  # or its logs would bring the names back there
            note_erasure(site, erasure.alias)
        source.site = site
        source.save(update_fields=["site"])


def plan_site_move(
    source: LogSource, site: Site, most_rows: int | None = ROWS_FOR_A_PAGE
) -> MovePlan:
    """Say what `begin_site_move` would come to."""
    notes, arrived = what_follows(source, site), copy(source)
    arrived.site = site
    left = Site.objects.filter(departures__source=source).first() or source.site
    scope = Scope(left, source)
    owed = Moved(jobs_to_site=scope.jobs.count(), ce_records_to_site=scope.ce_records.count())
    begin = partial(begin_site_move, site=site)
    plan = _tried(arrived, Moved() if left == site else owed, begin, [source.site, site], most_rows)
    return replace(plan, details=[*plan.details, *notes])


def what_follows(source: LogSource, site: Site) -> list[str]:
    """Refuse a move to this site, or say all that it does besides moving rows."""
    if source.site == site:
        return [f'"{source.name}" is a source of {site} already.']
    _check_site_move(source, site)
    scope = Scope(source.site, source)
    months = scope.jobs_by_month()
    return [
        f'The source "{source.name}" goes from {source.site} to {site}, with its files.',
        *for_shippers(source, "go with it, and need no change"),
        *_for_the_new_site(site, has_jobs=bool(months)),
        *for_other_jobs(scope),
        *_for_the_former_site(source),
    ]


def _months_near(rows: QuerySet[Any], time: str, earlier: int, later: int) -> set[date]:
    days = rows.order_by().values_list(F(time) / DAY, flat=True).distinct()
    return {month_of(day * DAY + step) for day in days for step in (-earlier, 0, later)}


def _changed(source: LogSource, settings: dict[str, str]) -> LogSource:
    source = copy(source)
    vars(source).update(settings)
    validate(source, f'The source "{source}"')
    return source


def _tried(
    changed: LogSource,
    owed: Moved,
    begin: Callable[[LogSource], None],
    sites: list[Site],
    most_rows: int | None,
) -> MovePlan:
    if most_rows is not None and sum(vars(owed).values()) > most_rows:
        warnings, details = sent_months_of_move(changed, sites), [*owed.forecast(changed), UNTRIED]
        return MovePlan(owed, is_partial=True, warnings=warnings, details=details)
    local_jobs = Job.objects.filter(site__in=sites, identity=None)
    with rehearsal(*sites):
        sent, local_before = SentMonths(sites), local_jobs.count()
        begin(trial := LogSource.objects.get(pk=changed.pk))
        moved = carry_out_move(trial, lambda done, total: None)
        turned_local = local_jobs.count() - local_before
        warnings = sent.changed_so_far()
    sentences = moved.forecast(changed)
    if turned_local > 0:
        sentences.append(f"{counted(turned_local, 'grid job')} will become local.")
    return MovePlan(moved, warnings=warnings, details=sentences)


def _check_site_move(source: LogSource, site: Site) -> None:
    if site.log_sources.filter(name=source.name).exists():
        raise Refusal(f'{site} has a log source "{source.name}" already. Rename one of the two.')
    refuse_while_forgetting(source)
    if not is_settled(source):
        raise Conflict(f'The jobs of "{source}" are being moved. Wait until that is done.')
    if (user := current_user()) and user.is_limited:
        folders = site.own_folders(log_folders())
        if not all(is_within(fixed_part(pattern), folders) for pattern in source.patterns):
            raise Refusal(
                f"The source reads logs outside the log folder of {site}. Empty its paths first, "
                "or ask an administrator to move it."
            )
    months = list(Scope(source.site, source).jobs_by_month())
    faults = [
        f"{month} is frozen, and the source has jobs of it. "
        + ("End its thaw first." if month.is_thawing else "Thaw it, and end the thaw, first.")
        for each in (source.site, site)
        for month in each.months.filter(frozen=True, month__in=months).order_by("month")
    ]
    if faults:
        raise Refusal(*faults)


def _for_the_new_site(site: Site, *, has_jobs: bool) -> Iterator[str]:
    if has_jobs and not site.benchmarks.exists():
        yield f"{site} has no benchmark yet. Jobs that need one wait for it before they go to APEL."


def _for_the_former_site(source: LogSource) -> Iterator[str]:
    site = source.site
    if labels := ", ".join(month.label for month in frozen_months_of(source)):
        yield (
            f"The summaries of frozen months stay at {site}: {labels}. To move those jobs too, "
            "thaw each month there and accept fewer jobs. The source then reads its logs again."
        )
    neighbours = site.log_sources.filter(cluster=source.cluster).exclude(pk=source.pk)
    if names := ", ".join(f'"{each.name}"' for each in neighbours):
        yield (
            f"These sources of its cluster stay at {site}, and read their logs again: {names}. "
            "Move those of the same batch system and its CEs too."
        )
