"""The work that a change costs a site whose every job has a user of its own."""

import pytest
from django.db import connection

from accounting.domain.periods import DAY
from accounting.ingest.runs import read_source
from accounting.models import Summary
from accounting.summaries import assessing
from accounting.summaries.summarise import summarise
from portal.console.demo.sample_logs import write_logs
from tests.accounting.ingest.helpers import OCTOBER, one_job

pytestmark = pytest.mark.postgresql

ACCOUNTS = 50


@pytest.fixture
def credited(transactional_db, site, source, logs, monkeypatch):
    """For each account that is credited from now on, whether other writers had to wait."""
    site.benchmarks.create(type="HEPscore23", level=10)
    write_logs(logs, [one_job(id=n, account=n, ce=None) for n in range(ACCOUNTS)])
    read_source(source)
    found, owner_of = {}, assessing.owner_of

    def noting(account, identity, *terms):
        found[account.user] = connection.in_atomic_block
        return owner_of(account, identity, *terms)

    monkeypatch.setattr(assessing, "owner_of", noting)
    return found


def test_a_benchmark_edit_is_worked_out_before_the_write_lock_is_taken(site, credited):
    site.benchmarks.update(level=11)
    summarise(site)
    assert list(credited.values()) == [False] * ACCOUNTS
    assert Summary.objects.filter(benchmark_level=11).count() == ACCOUNTS


def test_one_new_job_costs_only_its_own_day_and_user(source, logs, credited):
    write_logs(logs, [one_job(id=999, account=999, ce=None, ended=OCTOBER + 20 * DAY)])
    read_source(source)
    assert len(credited) == 1
    assert Summary.objects.count() == ACCOUNTS + 1
