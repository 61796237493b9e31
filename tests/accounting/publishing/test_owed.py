from datetime import date

import pytest

from accounting.apel.publishing import publish_site
from accounting.apel.standing import Owed, Standing
from accounting.models import Broker
from tests.accounting.ingest.helpers import one_job
from tests.accounting.publishing.helpers import choose, load, october


@pytest.mark.parametrize("message_format", ["normalised-v0.4", "jobs-v0.4"])
def test_jobs_are_owed_until_they_are_published(site, message_format):
    choose(site, message_format=message_format)
    load(one_job(id=1), one_job(id=2), one_job(id=3, ce=None), benchmark=None)
    assert Standing.of(october()).owed == {Owed.NO_BENCHMARK: 2}
    load()
    assert Standing.of(october()).owed == {Owed.UNPUBLISHED: 2}
    publish_site(site)
    assert Standing.of(october()).owed == {}
    load(one_job(id=4))
    assert Standing.of(october()).owed == {Owed.UNPUBLISHED: 1}


@pytest.mark.parametrize(
    ("message_format", "reason"), [("summaries-v0.4", Owed.UNPUBLISHED), ("jobs-v0.4", Owed.HELD)]
)
def test_a_correction_is_owed_before_any_run_has_seen_it(site, message_format, reason):
    choose(site, message_format=message_format)
    load(one_job(id=1), one_job(id=2))
    publish_site(site)
    load(benchmark="HEPscore23=11")
    assert Standing.of(october()).owed == {reason: 2}


@pytest.mark.parametrize(
    "choices", [{"enabled": False}, {"first_month": date(2025, 11, 1)}, {"exclude_vos": "atlas"}]
)
def test_what_the_settings_leave_out_is_not_owed(site, choices):
    choose(site, **choices)
    load(one_job(), benchmark=None)
    assert Standing.of(october()).owed == {}


def test_a_site_owes_withdrawals_until_its_zeros_are_published(site):
    load(one_job())
    assert Standing.of(october()).owed_withdrawal == ""
    publish_site(site)
    choose(site, exclude_vos="atlas")
    reason = Standing.of(october()).owed_withdrawal
    assert "APEL still has jobs of EXAMPLE-SITE 2025-10" in reason
    publish_site(site)
    assert Standing.of(october()).owed_withdrawal == ""


def test_job_records_are_owed_until_the_broker_has_taken_them(site):
    choose(site, message_format="jobs-v0.4")
    load(one_job())
    publish_site(site)
    Broker.objects.create(host="127.0.0.1", port=1, login_port=1, token="dummy")
    assert Standing.of(october()).owed == {Owed.UNSENT: 1}
