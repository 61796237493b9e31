import re
from datetime import timedelta

import pytest
import yaml
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from accounting.domain.periods import add_months, start_of
from cloudsched.models import Group, Poll
from crr.tasks import publish
from portal import version
from portal.console.models import Finding
from portal.core.models import VO, Heartbeat, Site, TaskRun
from tests.accounting.questions.helpers import read, record
from tests.processes import ROOT

pytestmark = pytest.mark.postgresql


def scrape(client):
    reply = client.get("/metrics", HTTP_ACCEPT="text/plain;version=0.0.4")
    assert reply.status_code == 200
    return {
        (sample.name.removeprefix("portal_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(reply.text)
        for sample in family.samples
    }


def test_metrics_need_a_token_with_a_permission(client, api_as, make_user):
    assert client.get("/metrics").status_code == 401
    assert api_as(make_user()).get("/metrics").status_code == 403


def test_the_metrics_and_the_admin_show_the_version_but_not_to_strangers(api, admin_client, client):
    assert scrape(api)["build_info", version.running()] == 1
    assert version.running() in admin_client.get("/admin/").text
    assert version.running() not in client.get("/admin/login/").text


def test_an_owed_publication_shows_in_the_queue_and_then_as_fresh(api, site, run_tasks):
    TaskRun.objects.all().delete()
    publish.request(site).store(due_at=timezone.now() - timedelta(minutes=5))
    before = scrape(api)
    assert (before["queue_depth", "publish"], before["queue_depth", "poll"]) == (1, 0)
    assert before["queue_wait_seconds", "publish"] >= 300
    assert before["crr_published_timestamp_seconds", site.name] == 0
    run_tasks()
    after = scrape(api)
    assert after["queue_depth", "publish"] == after["crr_stale", site.name] == 0
    site.refresh_from_db()
    published = site.publication.published_at.timestamp()
    assert after["crr_published_timestamp_seconds", site.name] == published


def test_a_failure_counts_until_a_later_run_succeeds(api, site):
    def finish(status):
        publish.request(site).store(status=status, finished_at=timezone.now())
        return scrape(api)["task_failures", "crr.publish"]

    assert [finish("failed"), finish("failed"), finish("succeeded")] == [1, 1, 0]


def test_workers_and_polls_show_when_they_were_last_heard(api):
    now = timezone.now()
    Heartbeat.objects.create(queue="poll", seen_at=now)
    group = Group.objects.create(name='a "quoted"\\ name', htcondor_fqdn="127.0.0.1")
    Poll.objects.update_or_create(group=group, defaults={"started_at": now, "failures": 3})
    metrics = scrape(api)
    assert (metrics["worker_up", "poll"], metrics["worker_up", "ingest"]) == (1, 0)
    assert metrics["worker_heartbeat_timestamp_seconds", "poll"] == pytest.approx(now.timestamp())
    assert metrics["poll_failures", "", group.name] == 3


def test_a_silenced_finding_is_not_counted(api):
    for key, reason in enumerate(["", "", "Known."]):
        Finding.objects.create(
            key=key, owner="A", rule="r", severity="serious", silence_reason=reason
        )
    assert scrape(api)["findings", "A", "r", "serious"] == 2


def test_a_limited_user_sees_nothing_of_other_sites(api, api_as, make_user, site):
    other = Site.objects.create(name="OTHER")
    for each in (site, other):
        each.log_sources.create(name="farm")
        Finding.objects.create(key=each.name, owner=each.name, scope=each.get_scope())
    TaskRun.objects.all().delete()
    publish.request(other)
    own = scrape(api_as(make_user("viewer", only=[site])))
    assert {key for key in scrape(api) if "OTHER" not in key} == set(own)
    assert own["queue_depth", "publish"] == 0


def test_every_alert_uses_a_metric_that_exists(api):
    (group,) = yaml.safe_load((ROOT / "deploy" / "alerts.yml").read_text())["groups"]
    used = set(re.findall(r"portal_\w+", " ".join(rule["expr"] for rule in group["rules"])))
    assert set() < used <= set(re.findall(r"# TYPE (\w+)", api.get("/metrics").text))


def test_usage_and_pledges_show_and_what_is_not_known_is_absent(site, api, api_as, make_user):
    site.benchmarks.create(type="HEPscore23", level=10)
    site.power_ratings.create(watts_per_core=5, queue="rated")
    today = timezone.now().date()
    vo, ends = (
        VO.objects.create(name="Atlas"),
        [start_of(add_months(today, n)) for n in (0, -1, -2)],
    )
    site.pledges.create(vo=vo, year=today.year, first_month=today.month, power=1)
    site.resources.create(name="farm", number_logical_cpus=64)
    site.resources.create(name="draft", number_logical_cpus=8, is_draft=True)
    queues = "rated", "other", "other"
    jobs = (
        record(end, end, FQAN="/Atlas", CpuDuration=1800, Queue=q)
        for end, q in zip(ends, queues, strict=True)
    )
    read(*jobs, log_format="records")

    metrics = scrape(api)
    this, last = ((period, site.name, "atlas") for period in ("this_month", "last_month"))
    assert [metrics["usage_jobs", *labels] for labels in (this, last)] == [1, 1]
    assert (metrics["usage_cpu_efficiency", *this], metrics["usage_energy_kwh", *this]) == (
        0.5,
        0.005,
    )
    assert metrics["usage_work_hours", "HEPscore23", *last] == 10
    assert metrics["pledge_fulfilment_ratio", "site", site.name, "atlas"] > 0
    assert metrics["crr_logical_cpus", "farm", site.name] == 64
    assert ("crr_logical_cpus", "draft", site.name) not in metrics
    assert {("usage_energy_kwh", *last), ("crr_capacity_hs06", "farm", site.name)}.isdisjoint(
        metrics
    )
    stranger = make_user("viewer", only=[Site.objects.create(name="OTHER")])
    assert site.name not in str(scrape(api_as(stranger)))
