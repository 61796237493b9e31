from datetime import date

import pytest

from accounting.corrections.forgetting import forget_jobs
from accounting.ingest.runs import read_source
from accounting.ingest.shipments import positions
from accounting.models import Forgetting, Job, Shipper
from portal.core.errors import Conflict
from portal.core.models import Site
from tests.accounting.corrections.helpers import (
    FIRST_OF_OCTOBER,
    add_source,
    command,
    page,
    sacct,
    submitted,
)

ENDS = {1: "2025-10-01T01:00:00", 2: "2025-10-09T12:00:00", 3: "2025-11-09T12:00:00"}


@pytest.fixture
def farm(site):
    source, folder = add_source(site, "farm", format="slurm")
    (folder / "log").write_text("".join(sacct(*job) for job in ENDS.items()))
    read_source(source)
    source.shippers.create(host="batch", paths="sacct")
    return source


def read_back(forgetting, site="EXAMPLE-SITE"):
    return command("accounting_ingest", "--site", site, "--source", "farm", forgetting.copy)[1]


@pytest.mark.parametrize("ce_source", ["farm", "ce"])
def test_a_month_that_is_read_back_into_another_site_keeps_its_grid_jobs(
    site, farm, tmp_path, ce_source
):
    (tmp_path / "ce").write_text("".join(submitted(*job) for job in ENDS.items()))
    command("accounting_ingest", "--source", ce_source, tmp_path)
    right = Site.objects.create(name="RIGHT")

    said = read_back(forget_jobs(site, farm, FIRST_OF_OCTOBER), "RIGHT")

    vos = {job.job_id: (job.site, job.record.vo) for job in Job.objects.all()}
    assert vos == {"1": (right, "atlas"), "2": (right, "atlas"), "3": (site, "atlas")}
    assert all(part in said for part in ("stays off the schedule", "(batch) are refused"))


def test_the_shippers_send_again_once_all_that_was_forgotten_is_back(site, farm):
    october, november = (forget_jobs(site, farm, date(2025, month, 1)) for month in (10, 11))
    assert f"other forgotten jobs too: {november}" in read_back(october)
    with pytest.raises(Conflict, match="not enabled"):
        positions(Shipper.objects.get())
    assert "goes back on the schedule" in read_back(november)
    assert positions(Shipper.objects.get())["format"] == "slurm"


def test_a_source_that_an_operator_switched_off_stays_off(site, farm):
    forgetting = forget_jobs(site, farm)
    for farm.enabled in (True, False):
        farm.save()
    assert "is not enabled" in read_back(forgetting)
    farm.refresh_from_db()
    assert not farm.enabled


def test_the_list_shows_that_a_copy_was_read_back_but_not_that_it_was_previewed(
    site, farm, api, admin_client, run_tasks
):
    url = f"/api/v1/accounting/forgotten-jobs/{forget_jobs(site, farm).pk}/"
    plan = api.post(f"{url}read-back/", {"source": farm.pk, "dry_run": True}).json()
    assert (plan["added"], api.get(url).json()["read_back_at"]) == (3, None)
    assert 'The source "farm" goes back on the schedule.' in plan["sentences"]
    api.post(f"{url}read-back/", {"source": farm.pk})
    assert "3 new jobs" in run_tasks()[-1].result
    assert api.get(url).json()["read_back_at"]
    assert "field-read_back_at" in admin_client.get(page("forgetting_changelist")).text
    assert Forgetting.objects.get().read_back_to == farm


@pytest.mark.parametrize("answer", ["keep", "forget"])
def test_deleting_a_source_says_that_its_shippers_go(farm, admin_client, answer):
    preview = admin_client.post(page("logsource_delete", farm.pk), {"jobs": answer})
    assert "Its shippers (batch) are deleted with it" in preview.text
