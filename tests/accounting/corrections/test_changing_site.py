"""A source that was added to the wrong site goes to the right one, with all that it has."""

from itertools import count

import pytest
from django.core.management import CommandError

from accounting.apel.transport.outbox import Outbox
from accounting.corrections import relocating
from accounting.corrections.forgetting import forget_jobs
from accounting.corrections.move_plans import begin_site_move
from accounting.corrections.moving import carry_out_move, unsettled_sources
from accounting.corrections.retention import prune_site
from accounting.ingest.runs import read_source
from accounting.models import CeRecord, Job, LogSource, Month, Retention, Summary
from portal.console.models import SourceLink
from portal.core.errors import Conflict, Refusal
from portal.core.models import Site
from tests.accounting.corrections.helpers import (
    Killed,
    add_source,
    command,
    freeze,
    kill_at,
    page,
    sacct,
    submitted,
)
from tests.accounting.ingest.test_arc_pairs import SENT_BY_ARC, ad, htcondor_behind_arc
from tests.accounting.publishing.helpers import choose
from tests.apel_server import ApelServer

pytestmark = pytest.mark.postgresql

ENDS = {1: "2025-09-09T12:00:00", 2: "2025-10-09T12:00:00", 3: "2025-10-10T12:00:00"}
JOBS = "".join(sacct(*job) for job in ENDS.items())
CE_RECORDS = "".join(submitted(*job) for job in ENDS.items())
ALL_AT_RIGHT = {("RIGHT", "2025-09", "grid"): 1, ("RIGHT", "2025-10", "grid"): 2}


@pytest.fixture
def right(db):
    return Site.objects.create(name="RIGHT")


def read(site, name, *logs):
    source, folder = add_source(site, name, format="slurm")
    for number, log in enumerate(logs):
        (folder / str(number)).write_text(log)
    read_source(source)
    return source


@pytest.fixture
def farm(site):
    return read(site, "farm", JOBS, CE_RECORDS)


def move(name="farm", *options):
    return command(
        "accounting_move", "--site=EXAMPLE-SITE", "--source", name, "--to-site=RIGHT", *options
    )


def counted():
    return {
        (row.month.site.name, row.month.label, row.infrastructure): row.number_of_jobs
        for row in Summary.objects.all()
    }


def test_the_jobs_go_over_at_apel_and_the_wrong_site_can_be_deleted(site, right, farm):
    apel = ApelServer()
    for each in (site, right):
        choose(each).benchmarks.create(type="HEPscore23", level=10)
    farm.shippers.create(host="batch", paths="sacct")
    SourceLink.objects.create(source=farm, resource=site.resources.create(name="farm"))
    command("accounting_publish")
    apel.drain(Outbox().folder)
    said = move("farm", "--dry-run")[1]
    assert said.startswith(f"This changes 2 months that {site} has sent: 2025-09 (work -100.0%")

    assert move()[0] == {"jobs": 3, "ce_records": 3, "merged": 0}

    command("accounting_publish")
    apel.drain(Outbox().folder)
    assert [apel.totals(each.name)["NumberOfJobs"] for each in (site, right)] == [0, 3]
    assert not SourceLink.objects.exists()
    site.resources.all().delete()
    site.delete()
    farm.refresh_from_db()
    assert (counted(), farm.shippers.count(), farm.enabled) == (ALL_AT_RIGHT, 1, True)
    assert read_source(farm).counts.read == 0


def test_a_move_that_is_killed_at_any_step_carries_on(site, right, farm, monkeypatch):
    monkeypatch.setattr(relocating, "ROWS_AT_ONCE", 1)
    begin_site_move(farm, right)
    for step in count():
        try:
            carry_out_move(farm, kill_at(step))
        except Killed:
            assert Job.objects.count() == Job.objects.exclude(identity=None).count() == 3
            assert list(unsettled_sources()) == [farm]
        else:
            break
    assert step > 4
    assert (counted(), CeRecord.objects.filter(site=right).count()) == (ALL_AT_RIGHT, 3)
    assert not any(map(list, (site.accounts.all(), site.identities.all(), unsettled_sources())))


def test_the_same_command_finishes_a_move_and_nothing_else_disturbs_it(site, right, farm):
    begin_site_move(farm, right)
    for scope in ((right, farm), (site, None)):
        with pytest.raises(Conflict, match="changing its site"):
            forget_jobs(*scope)
    with pytest.raises(Refusal, match="moving to another site"):
        prune_site(Retention.objects.create(site=site, months=1))
    assert move("farm", "--dry-run")[0]["jobs"] == 3
    assert [move()[0]["jobs"], move()[0]["jobs"], counted()] == [3, 0, ALL_AT_RIGHT]


def test_jobs_that_the_right_site_has_already_count_once(right, farm):
    read(right, "again", JOBS)
    assert (move()[0]["merged"], counted()) == (3, ALL_AT_RIGHT)


@pytest.mark.parametrize("order", [("batch", "ce"), ("ce", "batch")])
def test_jobs_are_grid_jobs_once_they_arrive_whichever_source_goes_first(site, right, order):
    read(site, "batch", JOBS)
    ce = read(site, "ce", CE_RECORDS)
    _, said = move(order[0])
    assert f'stay at {site}, and read their logs again: "{order[1]}"' in said
    assert ("become local jobs" in said) == (counted() != ALL_AT_RIGHT) == (order[0] == "ce")
    move(order[1])
    assert counted() == ALL_AT_RIGHT
    assert list(CeRecord.objects.values_list("site", "source")) == [(right.pk, ce.pk)] * 3


@pytest.mark.parametrize("arc_format", ["arc", "arc-ce"])
@pytest.mark.parametrize("apart_by", ["site", "cluster"])
def test_arcs_rows_find_htcondors_jobs_where_they_arrive(site, right, arc_format, apart_by):
    logs = htcondor_behind_arc(site, arc_format)
    (logs.folder / "history").write_text(ad(5, SENT_BY_ARC.format("f00d5")))
    setattr(logs.batch, apart_by, {"site": right, "cluster": "b"}[apart_by])
    logs.batch.save()
    logs.read()
    if apart_by == "site":
        move("ARC")
    else:
        command("accounting_ingest", "--site", site.name, "--source", "ARC", "--cluster", "b")
    assert counted() == {(logs.batch.site.name, "2025-10", "grid"): 1}


def test_a_frozen_month_stays_and_counts_once_until_it_is_thawed(site, right, farm):
    freeze(site, "2025-09")
    assert f"frozen months stay at {site}: 2025-09" in move()[1]
    again, _ = command("accounting_ingest", "--site", "RIGHT", "--source", "farm", "--replace")
    assert again["frozen"] == 1
    assert counted() == {(site.name, "2025-09", "grid"): 1, ("RIGHT", "2025-10", "grid"): 2}

    for step in ([], ["--accept"]):
        command("accounting_thaw", "--site", site.name, "--month", "2025-09", *step)
    read_source(farm)

    assert counted() == ALL_AT_RIGHT


def test_a_job_that_a_frozen_month_kept_out_takes_its_place_at_the_right_site(site, right):
    source = read(site, "farm", sacct(1, ENDS[1]), sacct(2, "2025-10-01T01:00:00"))
    freeze(site, "2025-09")
    LogSource.objects.update(time_zone="Europe/Zurich")  # which notes nothing of September
    read_source(source)
    move()
    assert counted() == {(site.name, "2025-09", "local"): 1, ("RIGHT", "2025-09", "local"): 1}


def test_a_month_that_the_right_site_has_frozen_stops_the_move(site, right, farm):
    Month.objects.create(site=right, month="2025-10-01", frozen=True)
    with pytest.raises(CommandError, match="RIGHT 2025-10 is frozen"):
        move()
    assert LogSource.objects.get().site == site


def test_a_month_that_freezes_during_the_move_loses_no_job(right, farm):
    begin_site_move(farm, right)
    Month.objects.create(site=right, month="2025-10-01", frozen=True)
    with pytest.raises(Conflict, match="Thaw it, and the move carries on"):
        read_source(farm)
    assert Job.objects.count() == 3


def test_a_name_that_is_taken_stops_the_move(right, farm):
    add_source(right, "farm")
    with pytest.raises(CommandError, match="Rename one of the two"):
        move()


def test_the_admin_and_the_api_preview_the_move(site, right, farm, api, admin_client, run_tasks):
    url = page("logsource_move_to_site", farm.pk)
    preview = admin_client.post(url, {"site": right.pk})
    assert "3 jobs and 3 CE records will move to RIGHT" in preview.text
    admin_client.post(url, {"previewed": preview.context["previewed"]})
    run_tasks()
    assert counted() == ALL_AT_RIGHT

    url = f"/api/v1/accounting/log-sources/{farm.pk}/move-to-site/"
    plan = api.post(url, {"site": site.pk, "dry_run": True}).json()
    assert (plan["jobs"], plan["ce_records"], counted()) == (3, 3, ALL_AT_RIGHT)
    assert api.post(url, {"site": site.pk}).status_code == 202
    run_tasks()
    assert Job.objects.filter(site=site).count() == 3


def test_a_limited_user_needs_both_sites_and_brings_no_other_folder(
    site, right, farm, api_as, make_user
):
    def ask(*sites):
        api = api_as(make_user("accountant", only=sites))
        url = f"/api/v1/accounting/log-sources/{farm.pk}/move-to-site/"
        return api.post(url, {"site": right.pk})

    assert [ask(site).status_code, ask(right).status_code] == [400, 404]
    assert "outside the log folder of RIGHT" in ask(site, right).text
    LogSource.objects.update(paths="")
    assert ask(site, right).status_code == 202
