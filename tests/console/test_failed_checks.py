"""A check that raises is a finding of its own, and everything else goes on."""

import io
import json

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse

from accounting.models import LogSource
from portal.console import tasks
from portal.console.checks.registry import CHECKS
from portal.console.models import Finding
from portal.console.services.findings import find, refresh_findings
from portal.core.errors import Refusal
from portal.federations.models import Federation
from tests.production.test_metrics import scrape

pytestmark = pytest.mark.postgresql

SECRET = "dummy-password"


def fail(*_, **__):
    raise ValueError(f"Cannot log in with {SECRET}")


@pytest.fixture
def break_check(monkeypatch):
    """Makes a check raise, and gives the function that mends it."""

    def break_(name, replacement=fail):
        working = CHECKS[name]
        monkeypatch.setitem(CHECKS, name, replacement)
        return lambda: monkeypatch.setitem(CHECKS, name, working)

    return break_


@pytest.fixture
def run_checks(settings, run_tasks):
    settings.ALERT_EMAILS = ["operators@example.org"]

    def run():
        tasks.check.request()
        return run_tasks()[-1]

    return run


def open_rules():
    refresh_findings()
    return sorted(Finding.objects.filter(is_open=True).values_list("rule", flat=True))


@pytest.mark.parametrize("name", CHECKS)
def test_a_failure_names_its_check_and_ends_when_that_works_again(db, break_check, name):
    mend = break_check(name)
    assert open_rules() == ["check_failed"]
    assert Finding.objects.values_list("subject", "severity").get() == (name, "serious")
    mend()
    assert open_rules() == []


def test_every_way_in_shows_it_beside_the_other_findings(
    farm, source, break_check, admin_client, api
):
    break_check("CRR")
    both = ["check_failed", "source_silent"]
    assert [row.rule for row in admin_client.get("/admin/").context["findings"]] == both
    assert [row["rule"] for row in api.get("/api/v1/findings/").json()["results"]] == both
    assert scrape(api)["findings", "", "check_failed", "serious"] == 1
    assert admin_client.get(Finding.objects.first().fix_url).status_code == 200
    output = io.StringIO()
    with pytest.raises(SystemExit, match="2"):
        call_command("findings", "--check", "--format=json", site=farm.site.name, stdout=output)
    assert [row["rule"] for row in json.loads(output.getvalue())] == both


def test_the_alert_goes_once_and_only_the_log_has_the_traceback(
    db, break_check, run_checks, mailoutbox, caplog
):
    break_check("logs")
    run_checks()
    run = run_checks()
    (mail,) = mailoutbox
    assert run.status == "succeeded"
    assert "The logs check failed" in mail.body
    assert "in fail\n" in run.log
    assert run.log.endswith("ValueError")
    assert SECRET not in f"{mail.body} {run.log} {caplog.text} {Finding.objects.values().get()}"


def test_a_refusals_reason_is_logged_but_not_shown_to_every_site(db, break_check, caplog):
    def refuse(period, now):
        raise Refusal("The key of OTHER is missing.")

    break_check("clouds", refuse)
    (failure,) = find()
    assert "The key of OTHER is missing." in caplog.text
    assert "OTHER" not in str(vars(failure))


def test_its_earlier_findings_are_kept_and_not_sent_again(
    run_jobs, break_check, run_checks, mailoutbox
):
    run_jobs()
    run_checks()
    before = list(Finding.objects.filter(rule="no_benchmark").values())
    mend = break_check("CRR")
    run_checks()
    assert "no_benchmark" in [finding.rule for finding in find()]
    mend()
    run_checks()
    assert list(Finding.objects.filter(rule="no_benchmark").values()) == before != []
    assert ["no benchmark" in mail.body for mail in mailoutbox] == [True, False]


def test_another_checks_findings_still_go_when_they_are_mended(source, break_check):
    break_check("CRR")
    assert open_rules() == ["check_failed", "source_silent"]
    LogSource.objects.update(enabled=False)
    assert open_rules() == ["check_failed"]


def test_what_a_check_found_before_it_raised_is_reported(source, break_check):
    def fail_late(period, now, working=CHECKS["logs"]):
        yield from working(period, now)
        fail()

    break_check("logs", fail_late)
    assert open_rules() == ["check_failed", "source_silent"]


def test_a_silence_does_not_hide_another_kind_of_failure(db, break_check):
    break_check("logs")
    refresh_findings()
    Finding.objects.get().silence("Reported")
    break_check("logs", lambda period, now: 1 / 0)
    assert open_rules() == ["check_failed"]
    assert "ZeroDivisionError" in Finding.objects.needing_attention().get().evidence


def test_a_database_error_leaves_the_transaction_usable(source, break_check):
    def bad_query(period, now):
        with connection.cursor() as cursor:
            cursor.execute("SELECT * FROM no_such_table")

    break_check("CRR", bad_query)
    with transaction.atomic():
        assert open_rules() == ["check_failed", "source_silent"]


def test_a_check_begins_no_transaction_that_would_stop_sqlites_writers(
    transactional_db, break_check
):
    in_transaction = []
    break_check("CRR", lambda period, now: in_transaction.append(connection.in_atomic_block) or [])
    assert (find(), in_transaction) == ([], [False])


@pytest.mark.parametrize(("check", "title"), [("logs", "Logs"), ("APEL", "APEL")])
def test_not_even_a_silence_tells_a_limited_user_that_all_is_well(
    site, farm, run_jobs, break_check, client, make_user, check, title
):
    run_jobs()
    client.force_login(make_user("viewer", only=[site]))
    break_check(check)
    assert [row.rule for row in client.get("/admin/").context["findings"]] == ["check_failed"]
    Finding.objects.get().silence("Reported")
    page = client.get("/admin/").context
    assert page["verdict"].startswith("Not known")
    assert [card.title for card in page["cards"][:4] if card.state == "problem"] == [title]


def test_a_limited_user_cannot_silence_it_for_everyone(
    site, break_check, client, api_as, make_user
):
    user = make_user("administrator", only=[site])
    break_check("logs")
    (row,) = api_as(user).get("/api/v1/findings/").json()["results"]
    reply = api_as(user).patch(f"/api/v1/findings/{row['id']}/", {"silence_reason": "Not ours"})
    assert reply.status_code == 400
    client.force_login(user)
    button = reverse("admin:console_finding_silence", args=[row["id"]])
    page = client.post(button, {"_form_submitted": "on", "reason": "Not ours"}, follow=True)
    assert "a limited user cannot silence it" in page.text
    assert not Finding.objects.get().is_silenced


def test_a_federations_overview_shows_it_for_each_of_our_sites(site, break_check, api):
    federation = Federation.objects.create(name="XX-T2")
    federation.sites.add(site)
    break_check("logs")
    (row,) = api.get(f"/api/v1/federations/{federation.pk}/overview/").json()
    assert row["findings"] == [Finding.objects.get().message]


def test_a_fault_that_a_card_and_a_chart_share_leaves_the_dashboard_up(
    farm, run_jobs, admin_client, monkeypatch
):
    run_jobs()
    monkeypatch.setattr("accounting.sources.health.with_facts", fail)
    monkeypatch.setattr("portal.console.services.charts.own_work", fail)
    page = admin_client.get("/admin/")
    assert [card.title for card in page.context["cards"][:4] if card.state == "problem"] == ["Logs"]
    assert "A chart could not be worked out." in page.text


def test_metrics_that_cannot_be_read_say_so_and_leave_the_others(site, api, monkeypatch):
    monkeypatch.setattr("portal.console.metrics.freshness", fail)
    metrics = scrape(api)
    assert (metrics["metrics_failed", "crr"], metrics["metrics_failed", "outbox"]) == (1, 0)
    assert metrics["outbox_messages", site.name] == 0


def test_findings_of_an_earlier_release_keep_their_state_though_a_check_fails_at_once(
    transactional_db, run_jobs, break_check, run_checks, mailoutbox
):
    run_jobs()
    run_checks()
    Finding.objects.get(rule="no_resource").silence("Known")
    before = list(Finding.objects.values())
    MigrationExecutor(connection).migrate([("console", "0002_pledge_first_month")])
    call_command("migrate", verbosity=0)
    assert set(Finding.objects.values_list("found_by", flat=True)) == {""}

    mend = break_check("CRR")
    run_checks()
    mend()
    run_checks()
    assert list(Finding.objects.values()) == before
    assert ["no benchmark" in mail.body for mail in mailoutbox] == [True, False]
