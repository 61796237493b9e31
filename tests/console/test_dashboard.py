from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone
from django.utils.html import strip_tags

from accounting.models import LogSource
from cloudsched.models import Cloud
from portal.console.domain import delivery
from portal.console.models import Finding
from portal.console.services.vos import register_declared_vos
from portal.core.background import Queue
from portal.core.models import VO, Heartbeat, Site, TaskRun
from portal.federations.domain.pledges import Promise, Work, under_way
from portal.federations.models import Pledge
from tests.cloudsched import examples
from tests.console import world

DAY = 86_400
NOVEMBER, DECEMBER = date(2026, 11, 1), date(2026, 12, 1)
NOW = datetime(2026, 12, 11, tzinfo=UTC)


@pytest.fixture
def cards(admin_client):
    return lambda: {card.title: card for card in admin_client.get("/admin/").context["cards"]}


def test_an_empty_portal_shows_the_first_steps_instead(admin_client):
    page = admin_client.get("/admin/")
    assert "Four steps to get started" in page.text
    assert "cards" not in page.context
    assert all(admin_client.get(step.url).status_code == 200 for step in page.context["steps"])


def test_a_problem_links_to_where_it_is_fixed(farm, source, run_jobs, cards):
    run_jobs()
    assert cards()["Logs"].state == "fine"
    LogSource.objects.update(last_job_at=timezone.now() - timedelta(days=3))
    (line,) = cards()["Logs"].lines
    assert (line.state, line.url) == ("problem", f"/admin/accounting/logsource/{source.pk}/change/")


def test_the_workers_card_names_a_silent_queue_and_a_task_that_still_fails(farm, cards):
    for queue in (Queue.QUICK, Queue.POLL):
        Heartbeat.objects.create(queue=queue, seen_at=timezone.now())
    for task, status in [("mended", "failed"), ("mended", "succeeded"), ("broken", "failed")]:
        TaskRun.objects.create(task=task, status=status, finished_at=timezone.now())
    problems = [line for line in cards()["Workers"].lines if line.state == "problem"]
    assert [line.name for line in problems] == ["Workers", "broken"]
    assert "for ingest." in problems[0].text


def test_the_chart_holds_the_chosen_sites_work_capacity_and_pledges(
    site, farm, run_jobs, admin_client
):
    run_jobs()
    vo = VO.objects.create(name="ATLAS")
    Pledge.objects.create(site=site, vo=vo, year=timezone.now().year, first_month=1, power=800)
    Site.objects.create(name="OTHER").resources.create(name="big", capacity_hs06=9000)
    shown = admin_client.get("/admin/", {"site": site.name}).context["delivery"]
    assert shown.chart.lines == {"capacity in the CRR today": [1000], "pledged": [800]}
    assert list(shown.chart.bars) == ["atlas"]
    assert shown.pledges[0][1].average_power > 0
    assert "1:1" in shown.note


def work_of(month, vo, hours):
    return Work(month, vo, hours, reported_hours=0, unsent_hours={}, jobs_without_benchmark=0)


def test_power_is_work_over_the_time_that_has_passed():
    work = [work_of(NOVEMBER, "atlas", 100 * 30 * 24), work_of(DECEMBER, "atlas", 300 * 10 * 24)]
    assert delivery.power_by_vo(work, [NOVEMBER, DECEMBER], NOW) == {"atlas": [100, 300]}
    (year,) = under_way([Promise("atlas", 2026, 11, 300, "HEPSPEC")], work, NOW)
    assert (year.average_power, year.total.percent) == (150, 50)


def test_the_dashboard_lists_a_pledge_with_its_figures(site, farm, admin_client, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: NOW)
    work = work_of(NOVEMBER, "atlas", 120 * 40 * 24)._replace(unsent_hours={"local": 7 * 40 * 24})
    monkeypatch.setattr("portal.console.services.charts.own_work", lambda *_: {site.pk: [work]})
    site.pledges.create(vo=VO.objects.create(name="ATLAS"), year=2026, first_month=11, power=300)
    page = admin_client.get("/admin/").text
    assert "atlas since Nov 2026 300 120 7 40%" in " ".join(strip_tags(page).split())
    assert f"?owner=site-{site.pk}&amp;year=2026" in page


def test_small_vos_share_a_bar_and_none_is_dropped():
    work = [work_of(NOVEMBER, f"vo{n}", n * 30 * 24) for n in range(1, 11)]
    bars = delivery.power_by_vo(work, [NOVEMBER], NOW)
    assert bars["others"] == [1 + 2 + 3]
    assert sum(power for (power,) in bars.values()) == 55


@pytest.mark.parametrize(
    ("term", "kind"),
    [
        ("first-site", "Resources"),
        ("100000", "Jobs"),
        (f"CN={world.PERSON}", "Jobs"),
        ("first-site", "VMs"),
        ("https://first-site", "Access points"),
    ],
)
def test_one_search_finds_each_kind_of_thing(admin_client, term, kind):
    world.build("first-site")
    results = admin_client.get("/admin/search/", {"q": term}).context["results"]
    (hits,) = (hits for hits in results if hits.title == kind)
    assert admin_client.get(hits.links[0][1]).status_code == 200


def test_a_search_for_a_dn_needs_the_permission(client, make_user):
    world.build("first-site")
    client.force_login(make_user("viewer"))
    assert client.get("/admin/search/", {"q": world.PERSON}).context["results"] == []


def test_the_vos_of_the_crr_can_be_pledged_to(site, farm):
    site.resources.create(name="other", assigned_vos=["ATLAS", "cms"])
    for _ in range(2):
        register_declared_vos()
    assert sorted(vo.name.lower() for vo in VO.objects.all()) == ["atlas", "cms"]


def test_agreement_is_claimed_only_of_jobs_that_were_compared(farm, source, run_jobs, admin_client):
    def verdict():
        return admin_client.get("/admin/").context["verdict"]

    LogSource.objects.update(enabled=False)
    assert "agrees with what it ran" not in admin_client.get("/admin/").text
    assert verdict().startswith("No jobs to compare.")
    run_jobs()
    assert "agrees with what it ran" in verdict()
    Site.objects.create(name="IDLE")
    assert "No jobs to compare at 1 other site" in verdict()
    run_jobs(vo="cms")
    assert verdict() == ""
    Finding.objects.update(silence_reason="Known")
    assert verdict() == "None but 1 silenced finding."


def test_a_silence_does_not_turn_a_card_green(farm, run_jobs, cards):
    run_jobs()
    LogSource.objects.update(last_job_at=timezone.now() - timedelta(days=3))
    cards()
    Finding.objects.update(silence_reason="Known")
    assert cards()["Logs"].state == "problem"


def test_the_crr_is_fine_only_once_it_is_published(farm, cards, run_tasks):
    assert cards()["CRR"].state == "waiting"
    run_tasks()
    assert cards()["CRR"].state == "fine"


@pytest.mark.parametrize(("age", "state"), [(None, "waiting"), (60, "fine"), (DAY, "problem")])
def test_a_polled_cloud_is_fine_only_while_its_data_is_fresh(cards, age, state):
    examples.store(examples.group("atlas", examples.cloud("east")))
    polled_at = age and timezone.now() - timedelta(seconds=age)
    Cloud.objects.update(is_polled=True, polled_at=polled_at)
    assert cards()["Clouds"].state == state
    Cloud.objects.update(paused_at=timezone.now())
    assert cards()["Clouds"].state == "problem"


def test_the_first_steps_offer_only_what_the_user_may_do(client, make_user, site):
    client.force_login(make_user("accountant", only=[site]))
    page = client.get("/admin/").text
    assert "/admin/accounting/logsource/add/" in page
    assert "/admin/crr/resource/import/" not in page
    assert "/admin/cloudsched/group/add/" not in page


def test_a_source_that_was_just_fed_old_jobs_is_not_fine(farm, run_jobs, cards):
    run_jobs(ended=int(timezone.now().timestamp()) - 5 * DAY)
    LogSource.objects.update(enabled=False)
    (line,) = cards()["Logs"].lines
    assert (line.state, line.text) == (
        "problem",
        Finding.objects.get(rule="source_silent").evidence,
    )


def test_a_vo_that_only_a_share_names_can_be_pledged_to(farm):
    farm.shares.create(name="long", assigned_vos=["dune"])
    register_declared_vos()
    assert set(VO.objects.values_list("name", flat=True)) == {"atlas", "dune"}
