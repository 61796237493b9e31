"""Six months of the example site's LSF and CE logs, read as any site's are."""

import time
from dataclasses import replace
from random import Random

from django.db.models import Max

from accounting.domain.periods import DAY, add_months, day_of, start_of
from accounting.domain.records import BenchmarkType
from accounting.domain.sample_logs import JobKind, SampleJob, Workload, draw_jobs, write_logs
from accounting.models import Job, LogSource, MappingRule
from accounting.services.ingest import read_source
from portal.core.files import data_folder
from portal.core.models import Site

HOUR = 3600
# This keeps about 1,400 of the site's 2,000 cores busy.
JOBS_A_DAY = 150
WORKLOAD = Workload(
    vos={"atlas": 48, "cms": 33, "lhcb": 17, "alice": 2},
    kinds={
        JobKind("grid", usual_wall=10 * HOUR, max_wall=2 * DAY): 32,
        JobKind("grid_mcore", cores=8, usual_wall=30 * HOUR, max_wall=2 * DAY): 48,
        JobKind("grid_long", cores=16, nodes=2, usual_wall=55 * HOUR): 10,
        JobKind("local", cores=4, usual_wall=8 * HOUR, through_ce=False): 10,
    },
    ces=("ce01.example.org", "ce02.example.org"),
    accounts_per_vo=2,
    wall_spread=0.35,
)
MALFORMED = (
    '"JOB_FINISH" "9.13" {now} 99998 20001 33554451 1 {now} 0 0 {now} "atlas001" "grid" "type==\n'
    "lsb.acct: write error: No space left on device\n"
)


def load(site: Site) -> None:
    """Write the logs up to now, from where an earlier call left off, and read them."""
    now, folder = int(time.time()), data_folder("logs") / site.name
    source = site.log_sources.filter(name="LSF farm").first() or _set_up(site, str(folder))
    last_end = Job.objects.filter(site=site).aggregate(last=Max("end_time"))["last"]
    span = range(last_end + 1 if last_end else start_of(add_months(day_of(now), -5)), now)
    count = len(span) * JOBS_A_DAY // DAY
    jobs = draw_jobs(Random(span.start), count, span, WORKLOAD, first_id=span.start // 500)
    write_logs(folder, map(_in_an_allowed_queue, jobs))
    if not last_end:
        with (folder / "lsb.acct").open("a") as log:
            log.write(MALFORMED.format(now=now))
    read_source(source)


def _set_up(site: Site, folder: str) -> LogSource:
    site.benchmarks.get_or_create(type=BenchmarkType.HEPSPEC, level=12)
    for vo in WORKLOAD.vos:
        site.mapping_rules.create(
            field=MappingRule.Subject.CHARGED_GROUP, pattern=f"/u_{vo.upper()}/*", fqan=f"/{vo}"
        )
    return site.log_sources.create(name="LSF farm", paths=folder)


def _in_an_allowed_queue(job: SampleJob) -> SampleJob:
    is_allowed = job.queue != "grid_mcore" or job.vo in ("atlas", "cms")
    return job if is_allowed else replace(job, queue="grid")
