"""Are the logs arriving, and can they be read?"""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Count, Max

from accounting.models import Account, DailyUsage, LogSource, RejectedRecord, Shipper
from accounting.sources.arc.doubles import counted_twice
from accounting.sources.health import SILENT_AFTER, last_heard, with_facts
from accounting.sources.retired import Retired
from accounting.sources.shipper.installing import is_out_of_date
from portal.console.checks import Found
from portal.console.domain.facts import Period
from portal.console.domain.observations import Fix, Observation, moment
from portal.console.domain.rules import Rule
from portal.core.models import Site
from portal.core.text import counted

NO_JOBS_AFTER = timedelta(days=2)  # usage is kept by the day, and logs may be a day behind
NEVER = "It has never reported."


def check_logs(period: Period, now: datetime) -> Found:
    sources = list(with_facts(LogSource.objects.select_related("site")))
    enabled = [source for source in sources if source.enabled]
    retired = Retired(sources, now.date())
    yield from _unreadable_or_silent(enabled, retired, now)
    yield from _sites_without_jobs(sources, retired, period, now)
    yield from _rejections(sources, period)
    for source in enabled:
        for shipper in source.shippers.all():
            if not (shipper.is_silent(now) and retired.has_shipper(shipper, source)):
                yield from ((source.site, seen) for seen in _faults_of(shipper, source, now))
    yield from _counted_twice(sources, period)


def _unreadable_or_silent(sources: list[LogSource], retired: Retired, now: datetime) -> Found:
    for source in sources:
        heard_at = last_heard(source)
        if source.last_error:
            seen = Observation(
                Rule.SOURCE_UNREADABLE,
                source.name,
                f"Log source {source.name} cannot be read in full.",
                source.last_error,
                "Correct its paths or the files' permissions. Nothing is lost while the logs last.",
                _open(source),
            )
            yield source.site, seen
        elif heard_at and now - heard_at > SILENT_AFTER and not retired.has_source(source):
            evidence = f"It last gave something new at {moment(heard_at)}."
            yield source.site, _silent(source, evidence, is_mild=False)
        elif not heard_at:
            yield source.site, _silent(source, "It has never given a job.", is_mild=True)


def _sites_without_jobs(
    sources: list[LogSource], retired: Retired, period: Period, now: datetime
) -> Found:
    """Find sites whose jobs have stopped, though none of their sources has a schedule to miss."""
    is_current = now.date() < period.end
    since = max(period.first, now.date() - NO_JOBS_AFTER) if is_current else period.first
    ran = DailyUsage.objects.filter(site__in=Site.objects.all(), day__gte=since, day__lt=period.end)
    covered = {*ran.values_list("site", flat=True).distinct()}
    covered |= {source.site_id for source in sources if source.enabled}
    for source in sources:
        if source.site_id not in covered and source.last_job_at and not retired.has_source(source):
            span = f"since {since}" if is_current else f"in {period.name}"
            evidence = f"{source.site} has no job that ended {span}."
            yield source.site, _silent(source, evidence, is_mild=True)


def _rejections(sources: list[LogSource], period: Period) -> Found:
    recent = RejectedRecord.objects.filter(rejected_at__date__gte=period.first)
    records = recent.values_list("file__source").order_by()
    totals = {row[0]: row[1:] for row in records.annotate(Count("id"), Max("rejected_at"))}
    for source in sources:
        if source.pk in totals:
            number, latest = totals[source.pk]
            query = {"file__source__id__exact": source.pk}
            seen = Observation(
                Rule.RECORDS_REJECTED,
                source.name,
                f"Records of log source {source.name} were rejected.",
                f"{counted(number, 'record')}, the latest at {moment(latest)}.",
                "Each is kept with its file, line and reason, and can be tried again.",
                Fix("See the records", "accounting_rejectedrecord_changelist", query=query),
                within=f"{latest:%Y-%m-%d}",  # so that a silence does not hide later ones
            )
            yield source.site, seen


def _faults_of(shipper: Shipper, source: LogSource, now: datetime) -> Iterator[Observation]:
    def fault(rule: Rule, what: str, evidence: str, way_out: str) -> Observation:
        message = f"The shipper of log source {source.name} on {shipper.host} {what}."
        fix = Fix("Open the shipper", "accounting_shipper_change", shipper.pk)
        return Observation(rule, source.name, message, evidence, way_out, fix, shipper.host)

    see_its_log = (
        f"On that host, run: journalctl -u site-portal-shipper@source-{source.pk}. "
        "Nothing is lost while the logs last."
    )
    if shipper.is_silent(now):
        heard_at = shipper.last_report_at
        evidence = f"It last reported at {moment(heard_at)}." if heard_at else NEVER
        yield fault(Rule.SHIPPER_SILENT, "is silent", evidence, see_its_log)
    elif shipper.last_error:
        yield fault(Rule.SHIPPER_FAILING, "cannot send it all", shipper.last_error, see_its_log)
    if is_out_of_date(shipper):
        yield fault(
            Rule.SHIPPER_OUT_OF_DATE,
            "is out of date",
            "It is not the one that this version of the portal hands out.",
            "Choose Install again, and paste the lines on that host. Nothing is sent twice.",
        )


def _counted_twice(sources: list[LogSource], period: Period) -> Found:
    # By its jobs, since a source may have changed its format and kept them.
    with_arc_jobs = {*Account.objects.filter(batch_system="arc").values_list("source", flat=True)}
    for source in filter(lambda source: source.pk in with_arc_jobs, sources):
        if doubles := counted_twice(source, period.first, period.end):
            other = f"log source {doubles.other.name}" if doubles.other else "a batch log"
            seen = Observation(
                Rule.COUNTED_TWICE,
                source.name,
                f"The same jobs are counted twice: from ARC's database by {source.name}, "
                f"and by {other}.",
                f"Among ARC's latest jobs, both have {', '.join(doubles.job_ids[:3])}.",
                "Give both sources the same cluster, and choose Read again on the files of both. "
                "HTCondor's jobs can be paired only if they are read from its history. "
                "Or else forget one source's jobs.",
                _open(source),
            )
            yield source.site, seen


def _silent(source: LogSource, evidence: str, *, is_mild: bool) -> Observation:
    return Observation(
        Rule.SOURCE_SILENT,
        source.name,
        f"Log source {source.name} is silent.",
        evidence,
        "Check that its logs are still written, and that they reach the portal.",
        _open(source),
        is_mild=is_mild,
    )


def _open(source: LogSource) -> Fix:
    return Fix("Open the source", "accounting_logsource_change", source.pk)
