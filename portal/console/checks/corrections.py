"""Is anything stored that needs correcting, and has each correction come to its end?"""

from datetime import datetime, timedelta

from accounting.corrections.clock import PROBATION
from accounting.corrections.moving import unsettled_sources
from accounting.models import LogFile, Month, Retention
from accounting.models.corrections import Forgetting
from accounting.summaries.recounts import recounts
from portal.console.checks import Found
from portal.console.checks.shared_ids import shared_ids
from portal.console.domain.facts import Period
from portal.console.domain.observations import Fix, Observation, moment
from portal.console.domain.rules import Rule
from portal.core.text import counted

PATIENCE = timedelta(hours=1)


def check_corrections(period: Period, now: datetime) -> Found:
    yield from _sources_that_share_ids(period)
    yield from _late_records()
    yield from _unfinished_thaws()
    yield from _unfinished_forgettings(now)
    yield from _unfinished_moves()
    yield from _cut_uploads(period)
    yield from _doubted_clocks()


def _sources_that_share_ids(period: Period) -> Found:
    for first, second, job_ids in shared_ids(period.first, period.end):
        seen = Observation(
            Rule.JOB_IDS_SHARED,
            second.name,
            f"Log sources {first} and {second} give different jobs the same ids.",
            f"Both have a job with each of these ids: {', '.join(job_ids)}.",
            "A job may take the other's CE record, or be dropped as its duplicate. Give one "
            "source, and the sources of its CEs, a cluster of their own.",
            Fix("Name its cluster", "accounting_logsource_move", second.pk),
            within=first.name,
        )
        yield second.site, seen


def _late_records() -> Found:
    months = Month.objects.exclude(late_jobs=0, late_ce_records=0)
    # While a month is being thawed, the thaw's own finding stands.
    for month in months.exclude(frozen=True, thawed_at__isnull=False).select_related("site"):
        late = {"job": month.late_jobs, "CE record": month.late_ce_records}
        named = " and ".join(counted(count, noun) for noun, count in late.items() if count)
        if month.frozen:
            message = f"Records of the frozen month {month.label} have arrived, and do not count."
            way_out = (
                "If they are copies of logs that were read before, nothing is lost. "
                "Otherwise thaw the month, and have its logs read again."
            )
            fix = Fix("Thaw the month", "accounting_month_thaw", month.pk)
        else:
            message = f"The thaw of {month.label} has ended without some of its late records."
            way_out = "The month takes records again. Upload the logs that brought them."
            fix = Fix("See the logs", "accounting_logfile_changelist")
        seen = Observation(
            Rule.LATE_JOBS,
            month.label,
            message,
            f"{named} came after retention had frozen it.",
            way_out,
            fix,
            within=str(sum(late.values())),  # so that a silence does not hide later ones
        )
        yield month.site, seen


def _unfinished_thaws() -> Found:
    months = Month.objects.filter(frozen=True, thawed_at__isnull=False).select_related("site")
    for month, recount in recounts(months).items():
        seen = Observation(
            Rule.THAW_UNFINISHED,
            month.label,
            f"The thawed month {month.label} does not have all its jobs back."
            if recount.missing
            else f"The thaw of {month.label} has not ended yet.",
            " ".join([recount.progress, *recount.shortfalls]),
            "Have the rest of its logs read, or keep it frozen. To accept fewer jobs would "
            f"withdraw {recount.missing} from APEL."
            if recount.missing
            else "Nothing is missing, so it ends when the site's logs are next read.",
            Fix("Open the month", "accounting_month_change", month.pk),
        )
        yield month.site, seen


def _unfinished_forgettings(now: datetime) -> Found:
    overdue = Forgetting.objects.filter(finished_at=None, requested_at__lt=now - PATIENCE)
    for forgetting in overdue.select_related("site"):
        seen = Observation(
            Rule.FORGETTING_UNFINISHED,
            forgetting.source_name or forgetting.site.name,
            f"{forgetting} is only partly forgotten.",
            f"It was asked for at {moment(forgetting.requested_at)}.",
            "The source is not read until this ends. The task's runs say what stops it.",
            Fix("See the runs", "core_taskrun_changelist", query={"task": "accounting.forget"}),
        )
        yield forgetting.site, seen


def _unfinished_moves() -> Found:
    for source in unsettled_sources().select_related("site"):
        seen = Observation(
            Rule.MOVE_UNFINISHED,
            source.name,
            f"Jobs of log source {source} are still to be moved.",
            "Some are not yet at its site, or in its time zone or its cluster.",
            "A task moves them, and so does the source's next run.",
            Fix("Open the source", "accounting_logsource_change", source.pk),
        )
        yield source.site, seen


def _cut_uploads(period: Period) -> Found:
    cut = LogFile.objects.filter(kind=LogFile.Kind.UPLOAD, bytes_waiting__gt=0)
    for file in cut.exclude(read_at__date__lt=period.first).select_related("source__site"):
        seen = Observation(
            Rule.UPLOAD_CUT,
            file.source.name,
            f"The upload {file} ends within a record.",
            f"Line {file.lines + 1:,} is cut short, and was not read.",
            "Upload the log again when it is whole.",
            Fix("Upload it", "accounting_logsource_upload", file.source_id),
            within=str(file.pk),
        )
        yield file.source.site, seen


def _doubted_clocks() -> Found:
    for retention in Retention.objects.exclude(clock_doubted_at=None).select_related("site"):
        seen = Observation(
            Rule.CLOCK_JUMPED,
            retention.site.name,
            "The clock has jumped ahead since retention last ran.",
            f"Its last believed time is {moment(retention.clock_believed_at)}.",
            f"If the clock is wrong, set it right within {PROBATION.days} days, or old months are "
            "removed by it.",
            Fix("Open the retention period", "accounting_retention_change", retention.pk),
        )
        yield retention.site, seen
