"""Six months of the example site's logs, read as any site's are.

It has an HTCondor-CE, an ARC CE in front of Slurm, and an older LSF farm.
"""

import time
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import NamedTuple

from django.db.models import Max

from accounting.corrections.erasing import begin_erasure, carry_out
from accounting.domain.periods import DAY, HOUR, add_months, day_of, start_of
from accounting.domain.records import BenchmarkType
from accounting.ingest.runs import read_source
from accounting.models import Job, LogSource, MappingRule
from portal.console.demo.sample_arc import write_database
from portal.console.demo.sample_formats import HISTORY_LOG, SLURM_LOG
from portal.console.demo.sample_logs import (
    LSF_LOG,
    JobKind,
    SampleJob,
    SampleLog,
    Workload,
    draw_jobs,
    write_logs,
)
from portal.console.models import SourceLink
from portal.core.files import data_folder
from portal.core.models import Site

# This keeps about 1,400 of the site's 2,000 cores busy.
JOBS_A_DAY = 150
# Jobs come less often than this, so a later start's ids follow those of an earlier one.
SECONDS_AN_ID = 500
WORKLOAD = Workload(
    vos={"atlas": 48, "cms": 33, "lhcb": 17, "alice": 2},
    kinds={
        JobKind("grid", usual_wall=10 * HOUR, max_wall=2 * DAY): 32,
        JobKind("grid_mcore", cores=8, usual_wall=30 * HOUR, max_wall=2 * DAY): 48,
        JobKind("grid_long", cores=16, nodes=2, usual_wall=55 * HOUR): 10,
        JobKind("local", cores=4, usual_wall=8 * HOUR, through_ce=False): 7,
        JobKind("local", cores=4, usual_wall=8 * HOUR, through_ce=False, gpus=1): 3,
    },
    ces=(),  # each farm has its own
    accounts_per_vo=2,
    wall_spread=0.35,
)
MALFORMED = (
    '"JOB_FINISH" "9.13" {now} 99998 20001 33554451 1 {now} 0 0 {now} "atlas001" "grid" "type==\n'
    "lsb.acct: write error: No space left on device\n"
)


class Farm(NamedTuple):
    source: str
    cluster: str
    resource: str
    ce: str
    share: float  # of the site's jobs
    log: SampleLog


CONDOR = Farm("HTCondor-CE", "condor", "example-htcondor", "ce01.example.org", 0.5, HISTORY_LOG)
SLURM = Farm("Slurm", "slurm", "example-slurm", "ce02.example.org", 0.3, SLURM_LOG)
LSF = Farm("LSF farm", "", "example-lsf", "ce03.example.org", 0.2, LSF_LOG)


def load(site: Site) -> None:
    """Write the logs up to now, from where an earlier call left off, and read them."""
    if not site.log_sources.exists():
        _add_benchmarks_and_rules(site)
    sources = [source for farm in (CONDOR, SLURM, LSF) for source in _write_logs(site, farm)]
    for source in sources:
        read_source(source)
    if not site.erasures.exists():
        _erase_someone(site)


def _erase_someone(site: Site) -> None:
    dn = site.identities.filter(fqan__startswith="/lhcb").latest("dn").dn
    for erasure in begin_erasure([site], dn=dn):
        carry_out(erasure)


def _add_benchmarks_and_rules(site: Site) -> None:
    site.benchmarks.get_or_create(type=BenchmarkType.HEPSPEC, level=12)
    site.benchmarks.get_or_create(type=BenchmarkType.HEPSPEC, level=13, nodes="wn[1600-1999]")
    site.power_ratings.get_or_create(watts_per_core=7, watts_per_gpu=250)
    site.power_ratings.get_or_create(watts_per_core=4, watts_per_gpu=300, nodes="wn[1600-1999]")
    site.energy_factors.get_or_create(pue=Decimal("1.25"), carbon_g_per_kwh=120)
    for vo in WORKLOAD.vos:
        for field, pattern in (
            (MappingRule.Subject.CHARGED_GROUP, f"/u_{vo.upper()}/*"),
            (MappingRule.Subject.USER, f"{vo}*"),
        ):
            site.mapping_rules.create(field=field, pattern=pattern, fqan=f"/{vo}")


def _write_logs(site: Site, farm: Farm) -> list[LogSource]:
    """Write a farm's logs, and give its sources, with the CE's first."""
    now, log = int(time.time()), farm.log
    last = Job.objects.filter(site=site, cluster=farm.cluster).aggregate(end=Max("end_time"))["end"]
    first = last + SECONDS_AN_ID if last else start_of(add_months(day_of(now), -5))
    jobs = list(_jobs(farm, range(first, now)))
    folder, sources = _folder(site, farm.cluster), []
    if farm is SLURM:  # whose CE records are in ARC's database, and not in a log
        log = log._replace(lrms_id=None)
        write_database(_folder(site, "arc") / "accounting_v2.db", jobs)
        sources.append(_source(site, farm, "ARC CE", "arc-ce", _folder(site, "arc")))
    write_logs(folder, jobs, log)
    if farm is LSF and not last:
        with (folder / log.file_name).open("a") as file:
            file.write(MALFORMED.format(now=now))
    return [*sources, _source(site, farm, farm.source, log.format, folder)]


def _jobs(farm: Farm, span: range) -> Iterable[SampleJob]:
    count = int(len(span) * JOBS_A_DAY * farm.share / DAY)
    # Only the LSF farm runs a VO that it does not declare, for the findings to show.
    vos = {vo: weight for vo, weight in WORKLOAD.vos.items() if vo != "alice" or farm is LSF}
    workload = replace(WORKLOAD, vos=vos, ces=(farm.ce,))
    rng = Random(f"{farm.source} {span.start}")
    first_id = span.start // SECONDS_AN_ID
    return map(_in_an_allowed_queue, draw_jobs(rng, count, span, workload, first_id))


def _in_an_allowed_queue(job: SampleJob) -> SampleJob:
    is_allowed = job.queue != "grid_mcore" or job.vo in ("atlas", "cms")
    return job if is_allowed else replace(job, queue="grid")


def _folder(site: Site, suffix: str) -> Path:
    folder = data_folder("logs") / "-".join(filter(None, (site.name, suffix)))
    folder.mkdir(exist_ok=True)
    return folder


def _source(site: Site, farm: Farm, name: str, log_format: str, folder: Path) -> LogSource:
    settings = {"format": log_format, "cluster": farm.cluster, "paths": str(folder)}
    source, is_new = site.log_sources.get_or_create(name=name, defaults=settings)
    if is_new and (resource := site.resources.filter(name=farm.resource).first()):
        SourceLink.objects.create(source=source, resource=resource)
    return source
