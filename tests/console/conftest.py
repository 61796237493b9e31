import time
from random import Random

import pytest

from accounting.domain.sample_logs import JobKind, Workload, draw_jobs, write_logs
from accounting.services.ingest import read_source
from portal.core.files import data_folder

HOUR = 3600


@pytest.fixture
def farm(site):
    """A resource that agrees with the jobs that `run_jobs` gives by default."""
    resource = site.resources.create(
        name="farm", number_logical_cpus=100, capacity_hs06=1000, assigned_vos=["atlas"]
    )
    resource.shares.create(name="grid")
    resource.access_points.create(name="ce", endpoint_urls=["https://ce01.example.org"])
    site.benchmarks.create(type="HEPSPEC", level=10)
    return resource


@pytest.fixture
def source(site):
    return site.log_sources.create(name="lsf", paths=str(data_folder("logs")))


@pytest.fixture
def run_jobs(source):
    """Write five jobs to the source's logs, and read them."""
    first_ids = iter(range(100, 10_000, 100))

    def run(vo="atlas", queue="grid", ended=None):
        ended = ended or int(time.time()) - 60
        kind = JobKind(queue, usual_wall=HOUR)
        workload = Workload({vo: 1}, {kind: 1}, ("ce01.example.org",), wall_spread=0)
        jobs = draw_jobs(Random(1), 5, range(ended, ended + 5), workload, next(first_ids))
        write_logs(data_folder("logs"), jobs)
        read_source(source)

    return run
