"""A site that moves one CE at a time."""

from datetime import date

import pytest

from accounting.apel.choices import SendingRules
from accounting.apel.domain.policy import Omission
from accounting.apel.publishing import publish_site
from portal.core.models import Site
from tests.accounting.ingest.helpers import DAY, OCTOBER, one_job
from tests.accounting.publishing.helpers import choose, load

OLD_CE, NEW_CE = "old.example.org", "New.example.org"


@pytest.fixture
def sent(site, server):
    """Each CE has a job in September and one in October. Publishes, and gives what APEL has."""
    places = [(ce, ended) for ce in (OLD_CE, NEW_CE) for ended in (OCTOBER - DAY, OCTOBER + DAY)]
    load(*(one_job(id=n, ce=ce, ended=ended) for n, (ce, ended) in enumerate(places, start=1)))

    def publish():
        publish_site(site)
        server.drain()
        rows = (row for row in server.records() if row["NumberOfJobs"] != "0")
        return {(row["SubmitHost"].partition(":")[0], int(row["Month"])) for row in rows}

    return publish


def test_a_ce_can_start_after_its_site(site, sent):
    site.submit_host_settings.create(submit_host="old.example.org", first_month=date(2025, 10, 1))
    assert sent() == {(OLD_CE, 10), (NEW_CE, 9), (NEW_CE, 10)}


def test_a_ce_can_start_before_its_site(site, sent):
    choose(site, first_month=date(2026, 1, 1))
    site.submit_host_settings.create(submit_host="new.example.org", first_month=date(2025, 10, 1))
    assert sent() == {(NEW_CE, 10)}


def test_holding_a_ce_back_withdraws_it_until_that_is_undone(site, sent):
    everything = sent()
    held = site.submit_host_settings.create(submit_host="old.example.org", held_back=True)
    assert sent() == {(NEW_CE, 9), (NEW_CE, 10)}
    held.delete()
    assert sent() == everything


def test_the_fate_of_many_sites_usage_takes_four_queries(site, django_assert_num_queries):
    choose(site, message_format="normalised-v0.3")
    load(one_job(), benchmark="HEPSPEC=10")
    publish_site(site)
    choose(site, message_format="normalised-v0.4", first_month=date(2025, 10, 1), exclude_vos="ops")
    site.submit_host_settings.create(submit_host="old.example.org", held_back=True)
    off, plain = Site.objects.create(name="OFF"), Site.objects.create(name="PLAIN")
    choose(off, enabled=False)

    def fate(of=site, month=11, host=NEW_CE, vo="atlas", kind="grid", benchmark="HEPscore23"):
        return rules.omission(of.pk, date(2025, month, 1), host, vo, kind, benchmark)

    with django_assert_num_queries(4):
        rules = SendingRules([site, off, plain])
        assert fate() is fate(of=plain, month=1) is None
        assert fate(month=9) is Omission.BEFORE_FIRST_MONTH
        assert fate(month=9, kind="local") is Omission.LOCAL
        assert fate(month=10) is Omission.BENCHMARK_TYPE
        assert fate(host=f"{OLD_CE}:9619/old-condor") is Omission.HOST
        assert fate(vo="OPS") is Omission.VO
        assert fate(benchmark="") is Omission.NO_BENCHMARK
        assert fate(of=off) is Omission.SWITCHED_OFF


def test_a_ce_has_one_row_however_it_is_written(site, api):
    def add(submit_host):
        fields = {"site": site.pk, "submit_host": submit_host, "first_month": "2025-10"}
        return api.post("/api/v1/accounting/submit-host-settings/", fields)

    assert add("CE.example.org:9619/ce-condor").data["submit_host"] == "ce.example.org"
    assert "has settings already" in add("https://ce.example.org/arex").text
    assert "one host name" in add("ce*.example.org").text
