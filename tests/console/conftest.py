import time
from random import Random

import pytest

from accounting.ingest.runs import read_source
from accounting.models import Broker
from portal.console.demo.sample_logs import JobKind, Workload, draw_jobs, write_logs
from portal.console.services.findings import refresh_findings
from portal.core.files import data_folder
from tests.accounting.publishing.broker import make_identity
from tests.accounting.publishing.helpers import choose
from tests.console import world

HOUR = 3600


@pytest.fixture
def farm(site):
    """A resource that agrees with the jobs that `run_jobs` gives by default."""
    resource = site.resources.create(
        name="farm", number_logical_cpus=100, capacity_hs06=1000, assigned_vos=["atlas"]
    )
    resource.shares.create(name="grid")
    resource.access_points.create(name="ce", endpoint_urls=["https://ce01.example.org"])
    choose(site).benchmarks.create(type="HEPSPEC", level=10)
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


@pytest.fixture(scope="session")
def identity(tmp_path_factory):
    return make_identity(tmp_path_factory.mktemp("identity"), "portal")


@pytest.fixture
def ours(db, identity, monkeypatch):
    """Rows of every model for two sites and two cloud groups. Gives the first of each."""
    # The test client would copy the context of each of a page's many templates.
    monkeypatch.setattr("django.test.client.store_rendered_templates", lambda *_, **__: None)
    owners = world.build("first-site")
    world.build("second-site")
    Broker.objects.create(
        host="localhost",
        port=9,
        certificate=identity.certificate.read_text(),
        private_key=identity.key.read_text(),
        token=world.SECRET,
    )
    refresh_findings()
    return owners
