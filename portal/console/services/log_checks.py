"""Are the logs arriving, and can they be read?"""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Count, Max, Q

from accounting.models import DailyUsage, LogFile, LogSource, RejectedRecord
from portal.console.domain.facts import Period
from portal.console.domain.observations import Fix, Observation, Severity, counted, moment
from portal.core.models import Site

SILENT_AFTER = timedelta(hours=24)
NO_JOBS_AFTER = timedelta(days=2)  # usage is kept by the day, and logs may be a day behind

Found = Iterator[tuple[Site, Observation]]


def check_logs(period: Period, now: datetime) -> Found:
    sources = list(LogSource.objects.select_related("site"))
    yield from _unreadable_or_silent(sources, now)
    yield from _sites_without_jobs(sources, period, now)
    yield from _rejections(sources, period)


def _unreadable_or_silent(sources: list[LogSource], now: datetime) -> Found:
    # A source of CE logs alone never gives a job, so it is judged by when those last grew.
    files = LogFile.objects.values_list("source").order_by()
    ce_only = files.annotate(Max("read_at"), batch=Count("id", filter=Q(is_ce_log=False)))
    last_grew = {source_id: grew for source_id, grew, _ in ce_only.filter(batch=0)}
    for source in filter(lambda source: source.enabled, sources):
        heard_at = source.last_job_at or last_grew.get(source.pk)
        if source.last_error:
            seen = Observation(
                "source_unreadable",
                Severity.SERIOUS,
                source.name,
                f"Log source {source} cannot be read in full.",
                source.last_error,
                "Correct its paths or the files' permissions. Nothing is lost while the logs last.",
                _open(source),
            )
            yield source.site, seen
        elif heard_at and now - heard_at > SILENT_AFTER:
            evidence = f"It last gave something new at {moment(heard_at)}."
            yield source.site, _silent(source, Severity.SERIOUS, evidence)
        elif not heard_at:
            yield source.site, _silent(source, Severity.WARNING, "It has never given a job.")


def _sites_without_jobs(sources: list[LogSource], period: Period, now: datetime) -> Found:
    """Notices a stopped cron job too, whose source has no schedule to be judged by."""
    is_current = now.date() < period.end
    since = max(period.first, now.date() - NO_JOBS_AFTER) if is_current else period.first
    ran = DailyUsage.objects.filter(site__in=Site.objects.all(), day__gte=since, day__lt=period.end)
    covered = {*ran.values_list("site", flat=True).distinct()}
    covered |= {source.site_id for source in sources if source.enabled}
    for source in sources:
        if source.site_id not in covered and source.last_job_at:
            span = f"since {since}" if is_current else f"in {period.name}"
            evidence = f"{source.site} has no job that ended {span}."
            yield source.site, _silent(source, Severity.WARNING, evidence)


def _rejections(sources: list[LogSource], period: Period) -> Found:
    recent = RejectedRecord.objects.filter(rejected_at__date__gte=period.first)
    records = recent.values_list("file__source").order_by()
    totals = {row[0]: row[1:] for row in records.annotate(Count("id"), Max("rejected_at"))}
    for source in sources:
        if source.pk in totals:
            number, latest = totals[source.pk]
            query = {"file__source__id__exact": source.pk}
            seen = Observation(
                "records_rejected",
                Severity.WARNING,
                source.name,
                f"Records of log source {source} were rejected.",
                f"{counted(number, 'record')}, the latest at {moment(latest)}.",
                "Each is kept with its file, line and reason, and can be tried again.",
                Fix("See the records", "accounting_rejectedrecord_changelist", query=query),
                within=f"{latest:%Y-%m-%d}",  # so that a silence does not hide later ones
            )
            yield source.site, seen


def _silent(source: LogSource, severity: Severity, evidence: str) -> Observation:
    return Observation(
        "source_silent",
        severity,
        source.name,
        f"Log source {source} is silent.",
        evidence,
        "Check that its logs are still written, and that they reach the portal.",
        _open(source),
    )


def _open(source: LogSource) -> Fix:
    return Fix("Open the source", "accounting_logsource_change", source.pk)
