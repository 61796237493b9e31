"""The steps that get a site's figures right: its logs, benchmarks, VOs and the comparison."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import groupby
from operator import attrgetter
from typing import Any

from accounting.changeover.facts import Facts, Link, Outcome, Usage, page, span
from accounting.domain.attribution import machine_of
from accounting.domain.message_formats import FORMATS
from accounting.domain.records import BenchmarkType, Infrastructure
from accounting.reported.comparing import compare
from accounting.reported.domain.comparison import Comparison, Result, failure
from accounting.sources import health
from accounting.sources.retired import Retired
from accounting.summaries.quiet_ces import host_days, quiet_ces, retired_ces
from portal.core.steps import Remark, State
from portal.core.text import counted

# Years of logs have a few damaged lines. More than this share is a fault in how they are read.
MOST_REJECTED = 0.01
QUIET_WITHIN = timedelta(days=30)
NAMES_SHOWN = 4
MONTHS_SHOWN = 3
NO_JOBS = "There are no jobs to judge by yet."
ADDING_UP = "The jobs are being added up again. Look again in a minute."

_SOURCE_FAULTS = {
    health.State.INTERRUPTED: "was interrupted in its last run",
    health.State.HOST_SILENT: "has a shipper that is silent",
    health.State.NOT_READ: "has never been read",
    health.State.NO_JOBS: "has never given a job",
    health.State.SILENT: "has given nothing for over a day",
}


def logs(facts: Facts) -> Outcome:
    site = facts.site
    sources = list(health.with_facts(site.log_sources.order_by("name")))
    if not sources:
        link = Link("Add a log source", page("logsource_add", site=site.pk), _may("add_logsource"))
        return Outcome(State.TO_DO, "There is no log source.", link)
    url = page("logsource_changelist", site__id__exact=site.pk)
    link = Link("See the sources", url, _may("view_logsource"))
    retired = Retired(sources, facts.now.date())
    states = {source: health.state_of(source, facts.now, retired) for source in sources}
    live = {each: state for each, state in states.items() if state is not health.State.RETIRED}
    faults = [
        Remark(f'"{source.name}" {fault}', page("logsource_change", source.pk))
        for source, state in live.items()
        if (fault := _fault_of(source, state, facts.now))
    ]
    notes = [
        Remark(
            f'"{source.name}" has rejected {source.records_rejected:,} of '
            f"{counted(source.records_read, 'record')}.",
            page("rejectedrecord_changelist", file__source__id__exact=source.pk),
        )
        for source in live
        if source.records_rejected
    ]
    faults += _quiet_ces(facts)
    if not live:
        faults.append(Remark("Every source is that of a retired CE."))
    if not facts.usage:
        return Outcome(State.WAITING, "No job has been counted yet.", link, faults, notes)
    grid = [row for row in facts.usage if row.infrastructure == Infrastructure.GRID]
    if not (grid or facts.settings.send_local_jobs):
        faults.append(
            Remark("Every job counts as local, so none would be sent. Add the CEs' logs.")
        )
    if not faults and health.State.READING in live.values():
        return Outcome(State.WAITING, "The logs are being read.", link, notes=notes)
    figure = f"{counted(_jobs(facts.usage), 'job')} {_span(facts.usage)}."
    if grid:
        figure += (
            f" {_jobs(grid):,} came through {_named(machine_of(r.submit_host) for r in grid)}."
        )
    return Outcome(State.DONE, figure, link, faults, notes)


def benchmarks(facts: Facts) -> Outcome:
    site, usage = facts.site, facts.usage
    add = Link("Add a benchmark", page("benchmark_add", site=site.pk), _may("add_benchmark"))
    url = page("benchmark_changelist", site__id__exact=site.pk)
    see = Link("See the benchmarks", url, _may("view_benchmark"))
    if facts.is_outdated or not usage:
        return Outcome(State.WAITING, ADDING_UP if facts.is_outdated else NO_JOBS, see)
    if without := [row for row in usage if not row.benchmark_type]:
        figure = f"{_jobs(usage) - _jobs(without):,} of {counted(_jobs(usage), 'job')} have one."
        return Outcome(State.PROBLEM, figure, add, [_lacking("benchmark", without)])
    types, chosen = {row.benchmark_type for row in usage}, FORMATS[facts.settings.message_format]
    faults = [
        Remark(f"The format {chosen.name} cannot carry {kind}. Choose another in the settings.")
        for kind in types
        if not chosen.carries(BenchmarkType(kind))
    ]
    figure = f"Every job has one: {_jobs(usage):,} in {_named(types)}."
    return Outcome(State.DONE, figure, see, faults)


def vos(facts: Facts) -> Outcome:
    site, sends_local = facts.site, facts.settings.send_local_jobs
    usage = [row for row in facts.usage if sends_local or row.infrastructure == Infrastructure.GRID]
    add = Link("Add a mapping rule", page("mappingrule_add", site=site.pk), _may("add_mappingrule"))
    see = Link("See the usage", page("dailyusage_report", site=site.pk), _may("view_dailyusage"))
    if facts.is_outdated or not usage:
        figure = ADDING_UP if facts.is_outdated else "There are no grid jobs to judge by yet."
        return Outcome(State.WAITING, figure, see)
    noun = "job" if sends_local else "grid job"
    if without := [row for row in usage if not row.vo]:
        figure = f"{_jobs(usage) - _jobs(without):,} of {counted(_jobs(usage), noun)} have one."
        return Outcome(State.PROBLEM, figure, add, [_lacking("VO", without)])
    figure = f"Every {noun} has one: {_jobs(usage):,} of {_named(row.vo for row in usage)}."
    return Outcome(State.DONE, figure, see)


def comparison(facts: Facts) -> Outcome:
    if not facts.reported:
        link = Link("Import summaries", page("reportedsummary_import"), _may("add_reportedsummary"))
        if facts.settings.imported:
            figure = "Nothing is compared, though APEL's client has published for this site."
            return Outcome(State.TO_DO, figure, link)
        return Outcome(State.OPTIONAL, "Nothing is compared: no summaries are imported.", link)
    link = Link("See the comparison", page("reportedsummary_compare"), _may("view_reportedsummary"))
    if facts.is_outdated:
        return Outcome(State.WAITING, ADDING_UP, link)
    rows = compare([facts.site])
    agreeing = [row for row in rows if row.result is Result.AGREES]
    differing = [row for row in rows if row.result is Result.DIFFERS]
    if differing:
        figure = f"{len(differing):,} of {counted(len(agreeing + differing), 'row')} differ."
        return Outcome(State.PROBLEM, figure, link, list(_differences(differing)))
    if fault := failure(rows):
        figure = f"Summaries are reported {span([month for month, _ in facts.reported])}."
        return Outcome(State.PROBLEM, figure, link, [Remark(fault)])
    jobs, months = sum(row.jobs for row in agreeing), [row.first_day for row in agreeing]
    figure = f"Every row agrees: {counted(jobs, 'job')} {span(months)}, of "
    return Outcome(State.DONE, f"{figure}{_named(row.ce for row in agreeing)}.", link)


def _fault_of(source: Any, state: health.State, now: datetime) -> str:
    shippers, heard_at = source.shippers.all(), health.last_heard(source)
    if state is health.State.ERROR:
        errors = filter(None, [source.last_error, *(each.last_error for each in shippers)])
        return f"fails: {next(errors).splitlines()[0]}"
    if state in _SOURCE_FAULTS:
        return f"{_SOURCE_FAULTS[state]}."
    # One that is off may be fed by a command or by uploads.
    if state is health.State.OFF and not (heard_at and now - heard_at <= health.SILENT_AFTER):
        return f"is not enabled, and {'gives nothing new' if heard_at else 'has given nothing'}."
    if hosts := [each.host for each in shippers if not each.last_report_at]:
        return f"has not heard from its shipper on {hosts[0]} yet."
    if source.records_rejected > MOST_REJECTED * source.records_read:
        return f"rejects more than {MOST_REJECTED:.0%} of its records."
    return ""


def _quiet_ces(facts: Facts) -> Iterator[Remark]:
    """Find a CE whose log has stopped, though its source goes on giving other jobs."""
    ids, today = [facts.site.pk], facts.now.date()
    first, end = today - QUIET_WITHIN, today + timedelta(1)
    days, retired = host_days(ids, first, end, today), retired_ces(ids, end)
    for quiet in quiet_ces(days, retired, first, end, today):
        if quiet.cluster_went_on and not quiet.absence.is_over:
            url = page("submithostsettings_retire", site=facts.site.pk, ce=quiet.ce)
            yield Remark(f"{quiet.ce} has gone quiet, with no job from {quiet.absence.first}.", url)


def _lacking(what: str, rows: list[Usage]) -> Remark:
    hosts = _named(machine_of(row.submit_host) for row in rows)
    return Remark(f"No {what}: {counted(_jobs(rows), 'job')} of {hosts}, {_span(rows)}.")


def _differences(rows: list[Comparison]) -> Iterator[Remark]:
    """Give the latest months, each with the likeliest cause of its largest difference."""
    months = [list(group) for _, group in groupby(rows, attrgetter("first_day"))]
    for month in reversed(months[-MONTHS_SHOWN:]):
        worst = max(month, key=lambda row: abs(row.work_hours - row.reported_work_hours))
        yield Remark(
            f"{worst.month}, {worst.ce or '(no CE)'}, {worst.vo or '(no VO)'}: "
            f"{counted(worst.jobs, 'job')} here and {worst.reported_jobs:,} reported. "
            + " ".join(worst.causes[:1])
        )
    if earlier := [month[0].first_day for month in months[:-MONTHS_SHOWN]]:
        yield Remark(f"More rows differ {span(earlier)}.")


def _jobs(rows: list[Usage]) -> int:
    return sum(row.jobs for row in rows)


def _span(rows: list[Usage]) -> str:
    return span([row.month for row in rows])


def _named(names: Iterable[str]) -> str:
    *first, last = sorted(set(names))
    if len(first) > NAMES_SHOWN:
        first, last = first[:NAMES_SHOWN], f"{len(first) + 1 - NAMES_SHOWN} others"
    return f"{', '.join(first)} and {last}" if first else last


def _may(codename: str) -> str:
    return f"accounting.{codename}"
