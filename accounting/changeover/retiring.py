"""Retiring a CE: its last month is set at once, and its own sources go off after a last run.

The submit host's row says that the second part is owed, so a schedule carries on whatever has
to wait or has failed.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from django.db.models import Sum
from django.utils import timezone

from accounting.apel.choices import figures_sent
from accounting.apel.foresight import SentMonths
from accounting.domain.attribution import LOCAL_SUBMIT_HOST, machine_of
from accounting.ingest.runs import read_source
from accounting.models import LogSource, Publication, SubmitHostSettings
from accounting.sources.retired import ces_served, retired_by_site
from portal.core.errors import Refusal
from portal.core.locks import exclusive
from portal.core.models import Site
from portal.core.text import counted
from portal.core.validation import validate

RETIRE_PERMISSIONS = [
    "accounting.add_submithostsettings",
    "accounting.change_submithostsettings",
    "accounting.change_logsource",
]
# A CE that has ended a job since then may have others that still run.
DRAINED_AFTER = timedelta(days=2)
UNDO = (
    "To undo this, clear its last month under APEL > Submit hosts, and tick Enabled on any log "
    "source that was switched off. Those then read on from where they stopped."
)


@dataclass(frozen=True)
class Plan:
    ce: str
    last_month: date
    later_jobs: int
    withdrawn_jobs: int  # those of the later jobs that have been published
    sources_to_switch_off: list[str]
    sources_left_on: list[str]
    warnings: list[str]
    sentences: list[str]

    @property
    def heading(self) -> str:
        return f"{self.ce} until {self.last_month:%Y-%m}"


class Progress(NamedTuple):
    sources_switched_off: list[str]
    is_finished: bool
    sentences: list[str]


class _Usage(NamedTuple):
    day: date
    submit_host: str
    jobs: int


def known_ces(site: Site) -> list[str]:
    """Name the CEs that have jobs, CE records or reported summaries at the site."""
    submit_hosts = {
        *site.daily_usage.values_list("submit_host", flat=True).distinct(),
        *site.identities.order_by().values_list("ce_id", flat=True).distinct(),
        *site.reported_summaries.values_list("ce", flat=True).distinct(),
    }
    return sorted(set(map(machine_of, submit_hosts)) - {"", LOCAL_SUBMIT_HOST})


def plan_retirement(site: Site, ce: str, last_month: date | None = None) -> Plan:
    """Say what retiring the CE would do. With no month, it ends with the month of its last job."""
    return _Retirement(_draft(site, ce, last_month)).plan()


def begin_retirement(site: Site, ce: str, last_month: date | None = None) -> SubmitHostSettings:
    host = _draft(site, ce, last_month)
    host.retiring_since = host.retiring_since or timezone.now()
    host.save()
    return host


def finish_retirement(host: SubmitHostSettings) -> Progress:
    """Make the last run and, unless more may come, switch off the sources that are the CE's own."""
    if host.retiring_since and host.last_month:
        _read_for_the_last_time(host)
        host.refresh_from_db()
    if not (host.retiring_since and host.last_month):
        _note_end(host)
        return Progress([], True, [f"{host.submit_host} is not being retired, so nothing is done."])
    retirement = _Retirement(host)
    retirement.follow_last_job()
    opening = f"The last month of {host.submit_host} is {host.last_month:%Y-%m}."
    said = [opening, *retirement.later_jobs_warning()]
    if waits := list(retirement.waits(host.retiring_since)):
        return Progress([], False, [*said, *waits, "The portal looks again by itself."])
    for source in retirement.own_sources:
        with exclusive(source.lock_name):  # a piece that is being stored is stored whole
            source.enabled = False
            source.save(update_fields=["enabled"])
        said.append(f'The log source "{source.name}" is switched off.')
    _note_end(host)
    return Progress([source.name for source in retirement.own_sources], True, said)


def _draft(site: Site, ce: str, last_month: date | None) -> SubmitHostSettings:
    """Give the CE's settings with their last month, unsaved. One that they have already stays."""
    ce = _find_ce(site, ce)
    host = site.submit_host_settings.filter(submit_host=ce).first()
    host = host or SubmitHostSettings(site=site, submit_host=ce)
    if last_month:
        host.last_month, host.assumed_last_month = last_month, None
    elif not host.last_month:
        host.retiring_since = None
        host.last_month = host.assumed_last_month = _Retirement(host).month_of_last_job()
    validate(host, ce)
    return host


def _find_ce(site: Site, text: str) -> str:
    ce, known = machine_of(text).rstrip("."), known_ces(site)
    if ce in known:
        return ce
    if ce == LOCAL_SUBMIT_HOST:
        raise Refusal(f'{ce} is no CE. Untick "Send local jobs" in the publishing settings.')
    alike = [name for name in known if name.startswith(f"{ce}.")] or get_close_matches(ce, known, 1)
    guess = f" Did you mean {alike[0]}?" if alike else ""
    raise Refusal(f'{site} has no CE "{text}".{guess} It has {", ".join(known) or "none"}.')


def _read_for_the_last_time(host: SubmitHostSettings) -> None:
    """Read the shared sources too, since they may hold the CE's last jobs."""
    sources = _Retirement(host).sources
    faults = [
        f'Log source "{source.name}": {error}'
        for source in sources
        for error in read_source(source).errors
    ]
    if faults:
        raise Refusal(
            f"{host.submit_host} has its last month, but the last run failed, so no source is "
            "switched off. Put that right or, if those logs are gone for good, untick Enabled.",
            *faults,
        )


def _note_end(host: SubmitHostSettings) -> None:
    row = SubmitHostSettings.objects.filter(pk=host.pk)
    row.update(retiring_since=None, assumed_last_month=None)


class _Retirement:
    """One CE's jobs and sources, as they stand with its last month."""

    def __init__(self, host: SubmitHostSettings) -> None:
        self._host, self._site, self._ce = host, host.site, host.submit_host
        self._now = timezone.now()

    def plan(self) -> Plan:
        sent_months = SentMonths([self._site]).warnings(copy(self._host).save)
        return Plan(
            ce=self._ce,
            last_month=self._last_month,
            later_jobs=sum(row.jobs for row in self._later),
            withdrawn_jobs=self._withdrawn_jobs,
            sources_to_switch_off=[source.name for source in self.own_sources],
            sources_left_on=[each.name for each, others in self.sources.items() if others],
            warnings=[*sent_months, *self.later_jobs_warning()],
            sentences=[*self._about_jobs(), *self._about_sources(), UNDO],
        )

    @cached_property
    def sources(self) -> dict[LogSource, list[str]]:
        """The enabled sources that serve the CE, each with the others that still need it."""
        sources = list(self._site.log_sources.prefetch_related("shippers"))
        served = ces_served(sources)
        retired = retired_by_site(self._now.date())[self._site.pk] | {self._ce}
        return {
            source: sorted(served[source.pk] - retired)
            for source in sources
            if source.enabled and self._ce in served[source.pk]
        }

    @property
    def own_sources(self) -> list[LogSource]:
        return [source for source, others in self.sources.items() if not others]

    def month_of_last_job(self) -> date:
        if not self._usage:
            raise Refusal(f"{self._ce} has no jobs at {self._site}, so give its last month.")
        last_day = max(row.day for row in self._usage)
        return max(last_day.replace(day=1), self._host.first_month or date.min)

    def follow_last_job(self) -> None:
        """Move a last month that nobody chose to that of the jobs that have come since."""
        host = self._host
        if self._is_assumed and self._later:
            host.last_month = host.assumed_last_month = self.month_of_last_job()
            host.save(update_fields=["last_month", "assumed_last_month"])

    def later_jobs_warning(self) -> Iterator[str]:
        if later := self._later:
            jobs, last_day = sum(row.jobs for row in later), max(row.day for row in later)
            yield f"This leaves out {counted(jobs, 'later job')} of {self._ce}, up to {last_day}."
        if withdrawn := self._withdrawn_jobs:
            yield f"Of its later jobs, {withdrawn:,} have been published, and are to be withdrawn."

    def waits(self, since: datetime) -> Iterator[str]:
        """Say why more of the CE's jobs may still come, if anything depends on that."""
        if self.own_sources or self._is_assumed:
            yield from self._waits_for_jobs()
        for source in self.own_sources:
            if source.files.filter(bytes_waiting__gt=0):
                yield f'The log source "{source.name}" stays on, as its last record is unfinished.'
            for shipper in source.shippers.all():
                has_reported = shipper.last_report_at and shipper.last_report_at > since
                if not has_reported or shipper.last_error or shipper.is_silent(self._now):
                    yield (
                        f'The log source "{source.name}" stays on until its shipper on {shipper} '
                        "has sent everything. If that host is gone for good, untick Enabled."
                    )

    def _waits_for_jobs(self) -> Iterator[str]:
        today = self._now.date()
        # Later jobs count too: without their CE's log they would be local, and might be sent.
        last_day = max((row.day for row in self._usage), default=None)
        if self._last_month > today:
            yield f"Nothing is switched off before {self._last_month:%Y-%m} has begun."
        elif last_day and last_day >= today - DRAINED_AFTER:
            yield (
                f"A job of it ended on {last_day}, so others may still run. Nothing is switched "
                f"off until it has had none for {DRAINED_AFTER.days} days."
            )

    def _about_jobs(self) -> Iterator[str]:
        kept = sum(row.jobs for row in self._usage) - sum(row.jobs for row in self._later)
        yield (
            f"The last month of {self._ce} is {self._last_month:%Y-%m}. Its past stays as it is, "
            f"with {counted(kept, 'job')}. Later jobs are not sent, and its silence raises no "
            "finding."
        )
        if self._is_assumed:
            yield "If the last run finds jobs of a later month, that becomes the last month."

    def _about_sources(self) -> Iterator[str]:
        for source, others in self.sources.items():
            if others:
                names = ("local jobs" if ce == LOCAL_SUBMIT_HOST else ce for ce in others)
                yield f'The log source "{source.name}" stays on, for {", ".join(names)}.'
                continue
            yield (
                f'The log source "{source.name}" reads nothing else, so it is switched off after '
                "a last run."
            )
            for shipper in source.shippers.all():
                yield f"That waits for the shipper on {shipper}. Leave it running until then."
        if self.own_sources:
            yield from self._waits_for_jobs()
        else:
            yield "No log source is switched off."

    @property
    def _last_month(self) -> date:
        return self._host.last_month or date.max

    @property
    def _is_assumed(self) -> bool:
        return self._host.assumed_last_month == self._host.last_month

    @cached_property
    def _usage(self) -> list[_Usage]:
        groups = self._site.daily_usage.values_list(*_Usage._fields[:-1]).order_by()
        rows = map(_Usage._make, groups.annotate(Sum("jobs")))
        return [row for row in rows if machine_of(row.submit_host) == self._ce]

    @property
    def _later(self) -> list[_Usage]:
        return [row for row in self._usage if row.day.replace(day=1) > self._last_month]

    @property
    def _withdrawn_jobs(self) -> int:
        later = Publication.objects.latest_of(self._site.months.filter(month__gt=self._last_month))
        return sum(
            figure.jobs for last in later for figure in figures_sent(last) if figure.ce == self._ce
        )
