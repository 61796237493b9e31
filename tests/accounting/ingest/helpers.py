import io
import json
from collections import Counter, defaultdict
from dataclasses import replace
from random import Random

from django.core.management import call_command

from accounting.models import DailyUsage, Month, Summary
from accounting.summaries.records import job_records
from tests.sample_logs import draw_usual_jobs

DAY = 86_400
OCTOBER = 1_759_276_800  # 2025-10-01
AROUND_OCTOBER = range(OCTOBER - 3 * DAY, OCTOBER + 3 * DAY)


def some_jobs(count, seed=1, span=AROUND_OCTOBER):
    return list(draw_usual_jobs(Random(seed), count, span))


def one_job(**fields):
    """A grid job of one core and one hour, unless `fields` say otherwise."""
    ended = fields.get("ended", OCTOBER + DAY)
    usual = {"vo": "atlas", "account": 1, "queue": "grid", "ce": "ce01.example.org", "index": 0}
    times = {"submitted": ended - 4000, "started": ended - 3600, "ended": ended}
    return replace(some_jobs(1)[0], **usual | times | {"hosts": ("wn1",)} | fields)


def ingest(*arguments):
    output = io.StringIO()
    call_command("accounting_ingest", "--site", "EXAMPLE-SITE", *arguments, stdout=output)
    return json.loads(output.getvalue())


def all_job_records():
    return [job for month in Month.objects.order_by("month") for job in job_records(month)]


def summarised_totals():
    """The summaries in the form of `write_logs`'s totals, once the daily usage is seen to agree."""
    totals, daily = defaultdict(Counter), defaultdict(Counter)
    for row in Summary.objects.select_related("month"):
        who = row.vo if row.infrastructure == "grid" else "local"
        totals[f"{row.month.month:%Y-%m} {who}"].update(
            jobs=row.number_of_jobs,
            wall=row.wall_duration,
            cpu=row.cpu_duration,
            core_seconds=row.wall_duration * row.processors,
        )
    for row in DailyUsage.objects.all():
        who = row.vo if row.infrastructure == "grid" else "local"
        daily[f"{row.day:%Y-%m} {who}"].update(
            jobs=row.jobs, wall=row.wall_seconds, cpu=row.cpu_seconds, core_seconds=row.core_seconds
        )
    assert daily == totals
    return totals
