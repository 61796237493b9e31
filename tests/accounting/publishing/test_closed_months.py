"""A closed month changes by late records alone, until an operator approves more."""

from datetime import UTC, date, datetime

import pytest
from django.utils import timezone

from accounting.apel import publishing
from accounting.apel.approval import waits
from accounting.apel.overview import overviews
from accounting.apel.publishing import publish_site
from accounting.apel.reconciliation import Reconciliation
from accounting.apel.standing import Owed, Standing
from accounting.corrections.forgetting import forget_jobs
from accounting.ingest.runs import read_source
from accounting.models import HeldMonth, Job, Month, Publication, Retention, Review
from accounting.summaries.summarise import summarise
from portal.console.services.findings import find
from portal.core.errors import Conflict
from portal.core.models import VO, Change, Site
from portal.federations.services.report import pledge_report
from tests.accounting.corrections.helpers import add_source, command, sacct, submitted
from tests.accounting.ingest.helpers import DAY, OCTOBER, one_job
from tests.accounting.publishing.helpers import choose, load, october, outbox_texts, pending, run

pytestmark = pytest.mark.postgresql

PAGE, MONTHS = "/admin/accounting/month/approval/", "/api/v1/accounting/months/"
OTHER_CE = "other.example.org"
END = "2025-10-09T12:00:00"


@pytest.fixture
def closed(site, apel):
    """October is closed, with two jobs of 10 hours' work each and a local one."""
    load(one_job(id=1), one_job(id=2, ce=OTHER_CE, vo="cms"), one_job(id=3, ce=None))
    publish_site(choose(site, close_after_days=0))
    apel.take_outbox()


def at_apel(apel, site):
    publish_site(site)
    apel.take_outbox()
    totals = apel.totals(site.name)
    return totals["NumberOfJobs"], totals["NormalisedWallDuration"] / 3600


def set_level(site, level):
    benchmark = site.benchmarks.get()
    benchmark.level = level
    benchmark.save()


def rename(site, name):
    site.name = name
    site.save()


EDITS = {
    "a level": (lambda site: set_level(site, 16), lambda site: set_level(site, 10)),
    "a node's benchmark": (
        lambda site: site.benchmarks.create(type="HEPscore23", level=20, nodes="*"),
        lambda site: site.benchmarks.filter(nodes="*").delete(),
    ),
    "no benchmark": (
        lambda site: site.benchmarks.update(valid_until=date(2025, 1, 1)),
        lambda site: site.benchmarks.update(valid_until=None),
    ),
    "withheld names": (
        lambda site: choose(site, withhold_dns=True),
        lambda site: choose(site, withhold_dns=False),
    ),
    "local jobs": (
        lambda site: choose(site, send_local_jobs=True),
        lambda site: choose(site, send_local_jobs=False),
    ),
    "a CE held back": (
        lambda site: site.submit_host_settings.create(submit_host=OTHER_CE, held_back=True),
        lambda site: site.submit_host_settings.all().delete(),
    ),
    "a name": (lambda site: rename(site, "NEW"), lambda site: rename(site, "EXAMPLE-SITE")),
}


@pytest.mark.parametrize(("edit", "undo"), EDITS.values(), ids=list(EDITS))
def test_an_edit_waits_with_the_late_jobs_until_it_is_undone(site, closed, apel, edit, undo):
    load(one_job(id=4), benchmark=None)
    edit(site)
    assert len(waits(Month.objects.all())) == 1  # before anything has been added up again
    run("accounting_publish")
    run("accounting_publish", "--month=2025-10")
    assert (outbox_texts(), bool(pending())) == ([], True)
    undo(site)
    assert waits(Month.objects.all()) == []
    assert at_apel(apel, site) == (3, 30)


@pytest.mark.parametrize(
    "edit",
    [
        lambda site: site.benchmarks.create(type="HEPSPEC", level=1, valid_from=date(2025, 11, 1)),
        lambda site: site.benchmarks.create(type="HEPSPEC", level=1, nodes="absent[1-9]"),
        lambda site: site.benchmarks.create(type="HEPSPEC", level=1, submit_host="local-batch"),
        lambda site: site.mapping_rules.create(field="user", pattern="*", fqan="/ops"),
        lambda site: choose(site, exclude_vos="lhcb", message_format="jobs-v0.4"),
        lambda site: rename(site, "example-site"),
    ],
)
def test_an_edit_that_alters_nothing_holds_up_no_late_job(site, closed, apel, edit):
    edit(site)
    load(one_job(id=4), benchmark=None)
    assert (pending(), at_apel(apel, site)) == ([], (3, 30))


def test_a_month_closes_after_both_its_end_and_its_first_publication(site, apel, monkeypatch):
    def on(month, day):
        monkeypatch.setattr(timezone, "now", lambda: datetime(2025, month, day, tzinfo=UTC))

    on(10, 20)
    load(one_job(id=1, ended=OCTOBER - DAY), one_job(id=2))
    publish_site(site)
    for level, day, waiting in (
        (11, (10, 29), []),
        (12, (10, 30), ["2025-09"]),
        (13, (11, 10), ["2025-09"]),
        (14, (11, 11), ["2025-09", "2025-10"]),
    ):
        on(*day)
        set_level(site, level)
        publish_site(site)
        assert [row["month"] for row in pending()] == waiting


def test_local_jobs_whose_grace_ends_after_the_month_has_closed_go(site, apel, monkeypatch):
    choose(site, close_after_days=0, send_local_jobs=True, grace_hours=48)
    load(one_job(id=1), one_job(id=2, ce=None, ended=OCTOBER + 31 * DAY - 60))
    for day, jobs in (1, 1), (4, 2):
        monkeypatch.setattr(timezone, "now", lambda d=day: datetime(2025, 11, d, tzinfo=UTC))
        assert at_apel(apel, site)[0] == jobs


@pytest.fixture
def farm(site, apel):
    """A closed month of Slurm's jobs 1 and 2, of which only the first has a CE record."""
    source, folder = add_source(site, "farm", format="slurm")
    site.benchmarks.create(type="HEPscore23", level=10)
    (folder / "sacct").write_text(sacct(1, END).replace("00:10:00", "00:00:00") + sacct(2, END))
    (folder / "blahp").write_text(submitted(1, END))
    read_source(source)
    assert at_apel(apel, choose(site, close_after_days=0)) == (1, 10)
    return source


def read(tmp_path, text, *options):
    (tmp_path / "more").write_text(text)
    command("accounting_ingest", "--source=farm", *options, tmp_path / "more")


@pytest.mark.parametrize(
    ("text", "options"),
    [(submitted(2, END), []), (submitted(2, END), ["--replace"]), (sacct(1, END), [])],
    ids=["a CE record", "one that replaces nothing", "a job's CPU time"],
)
def test_late_records_go_by_themselves(site, farm, tmp_path, text, options):
    read(tmp_path, text, *options)
    assert (pending(), len(publish_site(site))) == ([], 1)


CORRECTIONS = {
    "replaced": lambda _, path: read(path, sacct(1, END, cores=8), "--replace"),
    "replaced by a CE record": lambda _, path: read(path, submitted(1, END, "cms"), "--replace"),
    "forgotten": lambda source, _: forget_jobs(source.site, source),
    "moved in time": lambda *_: command("accounting_ingest", "--time-zone=Asia/Tokyo", *FARM),
    "moved away": lambda *_: command("accounting_move", "--to-site=OTHER", *FARM),
}
FARM = ("--site=EXAMPLE-SITE", "--source=farm")


@pytest.mark.parametrize("name", CORRECTIONS)
def test_a_correction_waits_and_says_so(site, farm, tmp_path, admin_client, name):
    if name == "moved away":
        Site.objects.create(name="OTHER")
    CORRECTIONS[name](farm, tmp_path)
    assert (publish_site(site), bool(pending())) == ([], True)
    assert f">{name.split()[0]}</strong>" in admin_client.get(PAGE).text
    run("accounting_publish", "--approve")
    assert (bool(outbox_texts()), pending()) == (True, [])


@pytest.mark.parametrize("is_approved", [False, True])
def test_reading_back_ends_the_wait_of_forgetting_or_else_waits_itself(site, farm, is_approved):
    copy = forget_jobs(site, farm).copy
    run("accounting_publish", *["--approve"] * is_approved)
    command("accounting_ingest", "--source=farm", copy)
    assert bool(pending()) is is_approved


def test_a_correction_that_alters_nothing_holds_up_no_late_record(site, farm, apel, tmp_path):
    command("accounting_ingest", *FARM, "--cluster=other")
    assert Job.objects.filter(cluster="other").count() == 2
    read(tmp_path, submitted(2, END))
    assert at_apel(apel, site) == (2, 20)


def test_a_thaw_waits_only_if_it_changes_the_month(site, farm):
    retention = Retention.objects.create(site=site, months=1)
    for level, is_waiting in (10, False), (16, True):
        site.months.update(thawed_at=None)
        command("accounting_prune")
        set_level(retention.site, level)
        assert (october().frozen, pending()) == (True, [])
        command("accounting_thaw", "--month=2025-10")
        read_source(farm)
        assert (publish_site(site), bool(pending())) == ([], is_waiting)


def test_an_edit_that_comes_while_the_month_is_read_is_not_sent(site, closed, monkeypatch):
    def edit_first(standing):
        set_level(site, 16)
        summarise(site)
        return publish(standing)

    load(one_job(id=4), benchmark=None)
    publish = publishing._publish
    monkeypatch.setattr(publishing, "_publish", edit_first)
    with pytest.raises(Conflict, match="changed while"):
        publish_site(site)
    assert outbox_texts() == []


@pytest.fixture
def waiting(site, closed, api):
    api.patch(f"/api/v1/accounting/benchmarks/{site.benchmarks.get().pk}/", {"level": 16})


def test_all_that_shows_a_month_says_that_it_waits(site, waiting, admin_client, api):
    assert pending()[0] == {
        "site": site.name,
        "month": "2025-10",
        "ce": "ce01.example.org",
        "vo": "atlas",
        "sent_jobs": 1,
        "jobs": 1,
        "sent_work_hours": 10,
        "work_hours": 16,
    }
    [finding] = [each for each in find() if each.rule == "month_waiting"]
    assert (finding.severity, finding.fix_url) == ("serious", PAGE)
    page = admin_client.get(PAGE).text
    assert all(text in page for text in ("+60.0%", "admin changed benchmark", OTHER_CE))
    assert "waits for approval" in admin_client.get("/admin/accounting/month/").text
    assert api.get(MONTHS).data["results"][0]["is_waiting"]
    assert "waits for approval (work +60.0%)" in Reconciliation(october()).discrepancies[0]
    assert "approval" in overviews([site])[site].problem
    printed, warned = command("accounting_publish", "--dry-run")
    assert (printed, "waits for approval" in warned) == ("", True)
    assert "{HEPscore23: 57600}" in run("accounting_publish", "--dry-run", "--approve")
    site.pledges.create(vo=VO.objects.create(name="atlas"), year=2025, power=1)
    report = pledge_report(site, 2025)
    assert {row["month"] for row in report.rows() if row["waits_for_approval"]} == {"2025-10"}
    assert Standing.of(october()).owed == {Owed.UNAPPROVED: 2}
    Retention.objects.create(site=site, months=1)
    assert "waits for approval" in command("accounting_prune")[1]


def test_a_rise_does_not_hide_that_a_ce_would_be_withdrawn(site, waiting, admin_client):
    set_level(site, 20)
    site.submit_host_settings.create(submit_host=OTHER_CE, held_back=True)
    assert f"{OTHER_CE}</strong> would be withdrawn from 2025-10" in admin_client.get(PAGE).text


def test_a_month_is_reviewed_once_for_each_change(site, waiting):
    summarise(site)
    waits(Month.objects.all())
    Review.objects.update(figures=[["as", "stored", 1, 1, 1]])
    assert waits(Month.objects.all())[0].figures[0].vo == "stored"
    load(one_job(id=4), benchmark=None)
    assert waits(Month.objects.all())[0].total.jobs == 3


@pytest.mark.parametrize("way", ["page", "api"])
@pytest.mark.parametrize(
    ("change", "approved"),
    [
        (lambda site: set_level(site, 20), (2, 40)),
        (lambda _: load(one_job(id=4), benchmark=None), (3, 48)),
    ],
)
def test_only_the_figures_that_were_shown_are_approved(
    site, waiting, apel, api, admin_client, run_tasks, way, change, approved
):
    def shown():
        return [month["fingerprint"] for month in api.get(f"{MONTHS}pending/").data]

    def approve(fingerprints):
        if way == "api":
            return api.post(f"{MONTHS}approve/", {"fingerprints": fingerprints}).status_code == 202
        return admin_client.post(PAGE, {"shown": fingerprints}).url != PAGE

    earlier = shown()
    change(site)
    assert (approve(earlier), approve([]), at_apel(apel, site)) == (False, False, (2, 20))
    assert (latest := shown())[0] in admin_client.get(PAGE).text
    assert approve(latest)
    run_tasks()
    assert outbox_texts() != []
    assert at_apel(apel, site) == approved
    entry = Change.objects.get(changes__has_key="approved")
    assert (entry.actor_name, entry.changes["work hours at APEL"]) == ("admin", [20, approved[1]])


def test_an_edit_between_an_approval_and_its_publication_waits(site, waiting, apel, api):
    [month] = api.get(f"{MONTHS}pending/").data
    api.post(f"{MONTHS}approve/", {"fingerprints": [month["fingerprint"]]})
    set_level(site, 20)
    assert at_apel(apel, site) == (2, 20)


def test_one_month_can_be_approved_alone(site, apel):
    load(one_job(id=1, ended=OCTOBER - DAY), one_job(id=2))
    publish_site(choose(site, close_after_days=0))
    set_level(site, 16)
    run("accounting_publish", "--approve", "--month=2025-09")
    assert (at_apel(apel, site), [row["month"] for row in pending()]) == ((2, 26), ["2025-10"])


def test_only_the_sites_own_accountant_approves(waiting, api, api_as, make_user, client):
    body = {"fingerprints": [api.get(f"{MONTHS}pending/").data[0]["fingerprint"]]}
    viewer, stranger = make_user("viewer"), make_user("accountant", only=[])
    assert api_as(stranger).get(f"{MONTHS}pending/").data == []
    for user, status in (viewer, 403), (stranger, 409):
        assert api_as(user).post(f"{MONTHS}approve/", body).status_code == status
        client.force_login(user)
        assert "Approve and publish" not in client.get(PAGE).text
        client.post(PAGE, {"shown": body["fingerprints"]})
    assert pending()


def test_an_approval_does_not_lift_a_hold_and_an_unsent_month_needs_no_ticket(site, apel):
    load(one_job())
    publish_site(choose(site, close_after_days=0, message_format="jobs-v0.4"))
    set_level(site, 16)
    assert "Take back" in command("accounting_publish", "--approve")[1]
    assert (Publication.objects.count(), HeldMonth.objects.count(), pending()) == (1, 1, [])
    assert not Reconciliation(october()).ticket
    apel.take_outbox()
    assert Reconciliation(october()).ticket


def test_a_dry_run_prints_what_the_run_writes(site):
    load(one_job())
    set_level(site, 20)
    printed = run("accounting_publish", "--dry-run")
    publish_site(site)
    assert printed == "".join(outbox_texts())
