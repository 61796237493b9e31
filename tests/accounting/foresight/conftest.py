import pytest

from accounting.ingest.runs import read_source
from accounting.models import Benchmark
from tests.accounting.corrections.helpers import add_source, sacct, submitted
from tests.accounting.foresight.helpers import ENDS, publish
from tests.accounting.publishing.helpers import choose


@pytest.fixture
def benchmark(site):
    return Benchmark.objects.create(site=site, type="HEPscore23", level=10)


@pytest.fixture
def farm(site, benchmark):
    """A batch system with one job for each of `ENDS`. Its CE's log is another source's."""
    for name, line in (("ce", submitted), ("farm", sacct)):
        source, folder = add_source(site, name, format="slurm")
        (folder / "log").write_text("".join(line(*job) for job in enumerate(ENDS, 1)))
        read_source(source)
    return source


@pytest.fixture
def sent(site, farm):
    """The site, with September and October published and closed."""
    choose(site, close_after_days=0)
    publish()
    return site
