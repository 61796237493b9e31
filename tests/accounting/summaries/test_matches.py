import time

import pytest
from django.utils import timezone

from accounting.models import Account, Job
from accounting.summaries.summarise import summarise
from portal.console.checks.attribution import check_attribution
from portal.console.domain.facts import Period
from tests.accounting.ingest.helpers import DAY, one_job
from tests.accounting.publishing.helpers import load

pytestmark = pytest.mark.postgresql


@pytest.fixture
def jobs(site):
    """A grid job and a local one of this week, and one of another CE from long ago."""
    lately = int(time.time()) - DAY
    recent = one_job(id=1, ended=lately), one_job(id=2, ended=lately, ce=None)
    load(*recent, one_job(id=3, ce="old.example.org"))
    Job.objects.update(node="wn1")


def page_of(client, row):
    return client.get(f"/admin/accounting/{row._meta.model_name}/{row.pk}/change/").text


@pytest.mark.parametrize(
    ("fields", "says"),
    [
        ({"submit_host": "ce01.example.org"}, "applied to 1 job in the last 30 days"),
        ({"submit_host": "ce1.example.org"}, "matched no job in the last 30 days"),
        ({"submit_host": "old.example.org"}, "matched no job"),
        ({"nodes": "wn[1-4]"}, "applied to 2 jobs"),
        ({"queue": "Grid"}, "matched no job"),
    ],
)
def test_a_benchmarks_page_says_whether_it_matches(site, jobs, admin_client, fields, says):
    benchmark = site.benchmarks.create(type="HEPSPEC", level=5, **fields)
    summarise(site)
    assert says in page_of(admin_client, benchmark)


def test_the_jobs_of_new_nodes_are_counted_before_any_summarising(site, jobs, admin_client):
    benchmark = site.benchmarks.create(type="HEPSPEC", level=5, nodes="wn*")
    assert "This benchmark applied to" in page_of(admin_client, benchmark)


def test_a_rule_counts_only_the_jobs_that_it_decides(site, jobs, admin_client, api):
    first = site.mapping_rules.create(field="queue", pattern="g*", fqan="/cms", priority=1)
    shadowed = site.mapping_rules.create(field="queue", pattern="*", fqan="/lhcb")
    assert api.get(f"/api/v1/accounting/mapping-rules/{first.pk}/matches/").data == {"jobs": 1}
    assert "matched no job in the last 30 days" in page_of(admin_client, shadowed)


@pytest.mark.parametrize(
    ("account", "benchmark", "is_found"),
    [
        ({}, {}, True),
        ({}, {"scale_by_htcondor_factor": True}, False),
        ({}, {"scale_by_host_factor": True}, False),
        ({}, {"level": None}, False),
        ({"host_factor": 1}, {}, False),
        ({"batch_system": "lsf"}, {}, False),
        ({"benchmark_type": "HEPSPEC", "benchmark_level": 9}, {}, False),
    ],
)
def test_an_ignored_htcondor_factor_is_serious(site, jobs, account, benchmark, is_found):
    Account.objects.update(**{"batch_system": "htcondor", "host_factor": 1.5} | account)
    site.benchmarks.update(**{"level": 10, "scale_by_htcondor_factor": False} | benchmark)
    now = timezone.now()
    found = [seen for _, seen in check_attribution(Period.recent(now.date()), now)]
    assert [(seen.severity, "2 HTCondor jobs" in seen.evidence) for seen in found] == [
        ("serious", True)
    ] * is_found


@pytest.mark.parametrize(("model", "field"), [("benchmark", "type"), ("mappingrule", "field")])
def test_a_choice_with_no_default_is_not_made_for_the_operator(admin_client, model, field):
    form = admin_client.get(f"/admin/accounting/{model}/add/").context["adminform"].form
    assert form.fields[field].choices[0] == ("", "Select value")
    assert form[field].value() is None


def test_only_a_benchmark_that_names_something_is_told_to_check_its_spelling(site, admin_client):
    for queue, is_told in {"": False, "lnog": True}.items():
        page = page_of(admin_client, site.benchmarks.create(type="HEPSPEC", level=9, queue=queue))
        assert "matched no job" in page
        assert ("Check its spelling" in page) == is_told
