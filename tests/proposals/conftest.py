from datetime import timedelta

import pytest
from django.utils import timezone

from tests.accounting.sources.conftest import host  # noqa: F401


@pytest.fixture
def slurm(site):
    site.benchmarks.create(type="HEPscore23", level=10)
    return site.log_sources.create(name="farm", format="slurm")


@pytest.fixture
def condor(site):
    return site.log_sources.create(name="pool", format="htcondor")


@pytest.fixture
def wait(monkeypatch):
    """Move the clock on."""

    def wait(**time):
        later = timezone.now() + timedelta(**time)
        monkeypatch.setattr(timezone, "now", lambda: later)

    return wait
