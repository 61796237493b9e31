import json
from datetime import date, timedelta

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounting.apel.sending import send_outbox
from accounting.changeover.first_month import plan_first_month
from accounting.changeover.steps import change_over
from accounting.domain.periods import add_months
from accounting.ingest.runs import read_source
from accounting.models import Broker, LogSource, OutboxMessage, Publication, PublishingSettings
from accounting.summaries.summarise import summarise
from portal.core.models import Site
from tests.accounting.changeover.helpers import APRIL, MARCH, NEW, OLD, log_jobs, source_with_jobs
from tests.accounting.corrections.helpers import add_source, command, page
from tests.accounting.publishing.broker import make_identity
from tests.accounting.publishing.helpers import Server, choose
from tests.accounting.reported.helpers import record, report
from tests.core.browsing import Form

ROUTE = "/api/v1/accounting/publishing-settings/change-over/"


@pytest.fixture
def farm(site):
    site.benchmarks.create(type="HEPscore23", level=10)
    return source_with_jobs(site, "farm", OLD, MARCH, APRIL)


@pytest.fixture
def step(site):
    return lambda name: next(step for step in change_over(site) if step.name == name)


def said(step):
    return step.state, " ".join(fault.text for fault in step.faults)


def report_march(**fields):
    report(record(**{"Year": 2025, "Month": 3, "SubmitHost": f"{OLD}:9619/c"} | fields))


def publish_april(site):
    choose(site, first_month=date(2025, 4, 1))
    command("accounting_publish")


def let_ssm_send():
    Server().drain()
    send_outbox()


def test_nothing_of_a_new_site_is_done(site):
    assert [step.state for step in change_over(site)] == [
        *("to do", "waiting", "waiting", "optional", "to do", "to do", "waiting")
    ]


def test_each_step_is_done_with_its_figure_once_the_site_has_changed_over(site, farm, api):
    report_march()
    publish_april(site)
    let_ssm_send()
    steps = api.get(ROUTE, {"site": site.pk}).json()
    assert all(step["is_done"] for step in steps)
    assert [step["figure"].partition(". ")[0] for step in steps[:5] + steps[6:]] == [
        "2 jobs from 2025-03 to 2025-04",
        "Every job has one: 2 in HEPscore23.",
        "Every grid job has one: 2 of atlas.",
        "Every row agrees: 1 job in 2025-03, of old.example.org.",
        "The portal publishes from 2025-04",
        "Sent: 1 job in 2025-04",
    ]
    printed = json.loads(command("accounting_change_over", "--format", "json")[0])
    assert printed == [{key: step[key] for key in ("name", "state", "figure")} for step in steps]


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({}, "has never been read"),
        ({"enabled": False}, "is not enabled, and has given nothing"),
        ({"last_error": "No such file."}, "fails: No such file."),
        ({"last_read_at": timezone.now()}, "has never given a job"),
        ({"last_job_at": timezone.now() - timedelta(days=2)}, "nothing for over a day"),
    ],
)
def test_one_bad_source_keeps_the_logs_from_being_done(site, farm, step, fields, fault):
    add_source(site, "other", **fields)
    state, faults = said(step("logs"))
    assert (state, faults.startswith('"other"'), fault in faults) == ("problem", True, True)


def test_nor_are_they_with_a_shipper_that_never_ran_or_many_rejected_records(farm, step):
    shipper = farm.shippers.create(host=NEW, paths="/log")
    assert "has not heard from its shipper" in said(step("logs"))[1]
    shipper.delete()
    farm.files.update(read=3, rejected=1)
    assert "rejects more than 1%" in said(step("logs"))[1]


def test_nor_while_a_ce_is_quiet_and_its_source_gives_other_jobs(farm, step):
    days = [f"{timezone.now() - timedelta(days=ago):%Y-%m-%d}T10:00:00" for ago in range(1, 25)]
    log_jobs(farm, NEW, *days)
    log_jobs(farm, OLD, *days[9:])
    read_source(farm)
    assert f"{OLD} has gone quiet" in said(step("logs"))[1]
    command("accounting_retire", OLD)
    assert step("logs").is_done


def test_a_retired_ces_source_is_no_fault(site, farm, step):
    source_with_jobs(site, "new", NEW, APRIL)
    command("accounting_retire", OLD)
    LogSource.objects.filter(enabled=False).update(last_job_at=timezone.now() - timedelta(days=9))
    assert step("logs").is_done


def test_logs_with_only_local_jobs_are_not_done(site, step):
    source_with_jobs(site, "farm", None, MARCH)
    assert "Every job counts as local" in said(step("logs"))[1]
    assert not step("vos").is_done


def test_jobs_with_no_benchmark_are_counted_and_stale_usage_proves_nothing(site, farm, step):
    benchmark = site.benchmarks.get()
    benchmark.valid_from = date(2025, 4, 1)
    benchmark.save()
    assert step("benchmarks").state == "waiting"
    summarise(site)
    assert said(step("benchmarks")) == ("problem", f"No benchmark: 1 job of {OLD}, in 2025-03.")


def test_a_benchmark_that_the_format_cannot_carry_is_a_fault(site, farm, step):
    choose(site, message_format="normalised-v0.3")
    assert "cannot carry HEPscore23" in said(step("benchmarks"))[1]


def test_a_grid_job_needs_a_vo_and_a_local_one_only_if_it_is_sent(site, farm, step):
    log_jobs(farm, None, MARCH)
    read_source(farm)
    assert step("vos").is_done
    log_jobs(farm, NEW, APRIL, fqan="")
    read_source(farm)
    assert said(step("vos")) == ("problem", f"No VO: 1 job of {NEW}, in 2025-04.")
    choose(site, send_local_jobs=True)
    assert "No VO: 2 jobs" in said(step("vos"))[1]


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"NumberOfJobs": 2}, "1 job here and 2 reported"),
        ({"SubmitHost": NEW}, "2025-03, "),
        ({"Month": 1}, "Nothing was compared"),
    ],
)
def test_a_comparison_that_differs_or_compares_nothing_is_not_done(farm, step, fields, fault):
    report_march(**fields)
    state, faults = said(step("comparison"))
    assert (state, fault in faults) == ("problem", True)


def test_a_site_that_came_from_apels_client_is_asked_to_compare(site, farm, step):
    choose(site, imported={"the publishing settings": {}})
    assert step("comparison").state == "to do"


def test_a_first_month_that_another_program_has_published_is_a_fault(site, farm, step):
    report_march()
    choose(site, first_month=date(2025, 3, 1))
    assert f"has published {OLD} in 2025-03" in said(step("first_month"))[1]
    site.submit_host_settings.create(submit_host=OLD, held_back=True)
    assert step("first_month").is_done
    choose(site, enabled=False)
    assert said(step("first_month")) == ("problem", "Publishing is switched off in the settings.")


def test_messages_that_wait_are_no_publication_and_prove_no_sender(site, farm, step):
    publish_april(site)
    assert (step("broker").state, step("first_publication").state) == ("to do", "waiting")
    let_ssm_send()
    log_jobs(farm, OLD, APRIL)
    read_source(farm)
    command("accounting_publish")
    assert (step("broker").state, step("first_publication").state) == ("done", "waiting")
    Publication.objects.update(published_at=timezone.now() - timedelta(days=2))
    assert (step("broker").state, step("first_publication").state) == ("problem", "problem")


def test_a_broker_is_not_done_while_it_fails_or_named_to_a_limited_user(
    site, farm, step, make_user, tmp_path
):
    identity = make_identity(tmp_path, "host")
    keys = {"certificate": identity.certificate.read_text(), "private_key": "dummy"}
    publish_april(site)
    Broker.objects.create(host="localhost", port=9, login_port=9, **keys)
    assert step("broker").figure.startswith("localhost")
    assert "localhost" not in repr(change_over(site, make_user("accountant", only=[site])))
    OutboxMessage.objects.update(error="It is down.", outage=True)
    assert said(step("broker")) == said(step("first_publication")) == ("problem", "It is down.")


@pytest.mark.parametrize("has_settings", [False, True])
def test_the_page_offers_next_month_and_sets_it(site, farm, admin_client, has_settings):
    if has_settings:
        choose(site, first_month=None, withhold_dns=True)
    report_march()
    next_month = add_months(timezone.now().date(), 1)
    form = Form(admin_client, page("publishingsettings_change_over"))
    assert form["first_month"] == f"{next_month:%Y-%m}"
    assert "The reported summaries end with 2025-03." in form.response.text

    form.url = page("publishingsettings_first_month")
    assert "has begun" in form.submit({"first_month": "2025-03"}).text
    back = form.after(form.submit()).submit(follow=True)

    settings = PublishingSettings.objects.get()
    assert (settings.first_month, settings.withhold_dns) == (next_month, has_settings)
    assert "5 of 7 steps done." in back.text


def test_a_later_first_month_names_the_sent_months_that_it_changes(site, farm):
    site.submit_host_settings.create(submit_host=NEW, first_month=date(2025, 4, 1))
    publish_april(site)
    let_ssm_send()
    assert "has sent: 2025-04" in plan_first_month(site, date(2025, 5, 1)).warnings[0]


def test_a_user_sees_only_their_sites_and_the_steps_of_their_roles(site, client, make_user, api_as):
    other, url = Site.objects.create(name="OTHER"), page("publishingsettings_change_over")
    client.force_login(viewer := make_user("viewer", only=[site]))
    assert client.get(url, {"site": other.pk}).status_code == 404
    assert api_as(viewer).get(ROUTE, {"site": other.pk}).status_code == 400
    assert "Set the first month" not in client.get(url).text

    user = make_user()
    user.user_permissions.add(Permission.objects.get(codename="view_publishingsettings"))
    shown = [step.name for step in change_over(site, user) if step.figure]
    assert shown == ["first_month"]


def test_the_queries_do_not_grow_with_the_months_or_the_sources(site, farm):
    def queries():
        with CaptureQueriesContext(connection) as made:
            change_over(Site.objects.get())
        return len(made)

    report_march()
    publish_april(site)
    before = queries()
    source_with_jobs(site, "new", NEW, "2025-05-11T10:00:00", "2025-06-11T10:00:00")
    command("accounting_publish")
    assert queries() == before


def test_the_dashboard_leads_to_the_page_until_a_message_has_left(site, farm, admin_client):
    def steps():
        return [step.url for step in admin_client.get("/admin/").context["steps"]]

    site.resources.create(name="farm")
    publish_april(site)
    assert steps() == [page("publishingsettings_change_over")]
    let_ssm_send()
    assert steps() == []
