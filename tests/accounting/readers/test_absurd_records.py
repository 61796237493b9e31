"""No figure, however large, may stop a site's summaries or its publishing."""

import json
import re

import pytest

from accounting.domain import limits
from accounting.models import Job, Month
from accounting.reports.measures import usage
from accounting.summaries.summarise import summarise
from portal.core.models import Site
from tests.accounting.corrections.helpers import command
from tests.accounting.ingest.helpers import DAY, OCTOBER, ingest, one_job
from tests.accounting.readers.samples import jobs_of, parse
from tests.sample_logs import SAMPLE_LOGS

pytestmark = pytest.mark.postgresql


RECORD = {"StartTime": OCTOBER, "EndTime": OCTOBER + 3600, "WallDuration": 3600, "VO": "atlas"}
LEVEL = {"ServiceLevelType": "HEPscore23", "ServiceLevel": 999_999}


def line(job_id=1, **fields):
    return json.dumps({"LocalJobId": job_id} | RECORD | fields) + "\n"


@pytest.fixture
def read(db, tmp_path):
    def read(*lines):
        with (tmp_path / "jobs").open("a") as log:
            log.writelines(lines)
        return ingest("--format", "records", "--benchmark", "HEPscore23=10", tmp_path / "jobs")

    return read


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"Gpus": 10**9}, "The number of GPUs is 1,000,000,000, which is beyond belief."),
        ({"Processors": 10**9, "WallDuration": 1}, "The number of processors is"),
        ({"NodeCount": 10**9}, "The number of nodes is"),
        ({"WallDuration": 10**10}, "The wall time in seconds is"),
        ({"CpuDuration": 1e13}, "The CPU time in seconds is"),
        ({"WallDuration": 10**7, "Gpus": 10**6}, "The wall time times GPUs is"),
        ({"WallDuration": 10**7, "Processors": 10**6}, "The wall time times processors is"),
        ({"CpuDuration": 10**9} | LEVEL, "The wall or CPU time times the host factor or"),
    ],
)
def test_an_absurd_figure_is_rejected_by_name(fields, reason):
    (rejection,) = parse("records", line(**fields)).rejections
    assert rejection.reason.startswith(reason)


@pytest.mark.parametrize("name", SAMPLE_LOGS)
def test_no_number_in_any_place_gives_a_job_beyond_the_limits(name):
    log = SAMPLE_LOGS[name]
    record = log.record(one_job(gpus=1))
    edits = [
        record[: found.start()] + figure + record[found.end() :]
        for found in re.finditer(r"[0-9]+", record)
        for figure in ("999999999", "999999999999", "9" * 19, "-5", "1e99", "1e308", "NaN")
    ]
    jobs = jobs_of(parse(name, log.header + "".join(edits)))
    assert jobs
    for job in jobs:
        assert min(*job[1:11], job.gpus) >= 0
        assert max(job.processors, job.gpus, 1) * job.wall_duration <= limits.MAX_USED_SECONDS
        assert job.gpus <= limits.MAX_GPUS
        assert job.cpu_duration <= limits.MAX_USED_SECONDS


def test_the_largest_jobs_that_are_believed_are_summarised_and_exported(read):
    wide = {"Processors": 10**8, "NodeCount": 10**7, "Gpus": 10**6, "WallDuration": 10**4}
    long = {"WallDuration": 10**9, "Gpus": 1000, "CpuDuration": 10**12, "MemoryReal": 10**15}
    assert read(line(1, **wide | LEVEL), line(2, **long), line(3, **long))["added"] == 3

    (row,) = usage(Site.objects.all(), ["site"])
    assert row["gpu_hours"] == pytest.approx((10**10 + 2 * 10**12) / 3600)
    message, _ = command("accounting_export", "normalised")
    assert f"NormalisedCpuDuration: {{HEPscore23: {2 * 10**13}}}" in message


def test_a_site_with_stored_absurd_jobs_goes_on_and_keeps_them(read):
    read(line(1, Gpus=2), line(2, Queue="q"), line(3, Queue="q", EndTime=OCTOBER + DAY))
    absurd = Job.objects.exclude(job_id="1")
    absurd.update(gpus=10**9, wall_duration=10**12)
    stored = list(absurd.values())
    Month.objects.update(stale_days=[OCTOBER // DAY, OCTOBER // DAY + 1])

    assert read(line(4, EndTime=OCTOBER + 9 * DAY))["added"] == 1

    assert summarise(Site.objects.get()) == 0
    (row,) = usage(Site.objects.all(), ["site"])
    assert (row["jobs"], row["gpu_hours"]) == (4, 2)
    assert "NumberOfJobs: 4" in command("accounting_export", "sync")[0]
    assert list(absurd.exclude(job_id="4").values()) == stored
