"""An edit of a source does nothing to its jobs unseen, whichever way it comes in."""

import pytest
from django.core.management import CommandError

from accounting.corrections.forgetting import forget_jobs
from accounting.ingest.runs import read_source
from accounting.models import Job, LogSource
from tests.accounting.corrections.helpers import add_source, command, epoch, page, sacct

END = "2025-10-09T12:00:00"
RULE = "has stored or forgotten jobs of the format slurm"


@pytest.fixture
def farm(site):
    source, folder = add_source(site, "farm", format="slurm")
    (folder / "log").write_text(sacct(1, END))
    read_source(source)
    return source


def saved_in_the_form(client, source, **fields):
    form = {"site": source.site_id, "name": "farm", "format": "slurm", "time_zone": "UTC"}
    return client.post(page("logsource_change", source.pk), form | fields, follow=True)


def configured(tmp_path, setting, *options):
    path = tmp_path / "portal.yaml"
    path.write_text(f"sites: [{{name: EXAMPLE-SITE, log_sources: [{{name: farm, {setting}}}]}}]")
    return command("config_apply", path, *options)


@pytest.mark.parametrize("is_forgotten", [False, True])
def test_a_source_with_jobs_keeps_its_format(site, farm, api, admin_client, tmp_path, is_forgotten):
    if is_forgotten:
        forget_jobs(site, farm)
    assert RULE in api.patch(f"/api/v1/accounting/log-sources/{farm.pk}/", {"format": "pbs"}).text
    assert RULE in saved_in_the_form(admin_client, farm, format="pbs").text
    with pytest.raises(CommandError, match=RULE):
        configured(tmp_path, "format: pbs")
    with pytest.raises(CommandError, match=RULE):
        command("accounting_ingest", "--source", "farm", "--format", "pbs")
    assert LogSource.objects.get().format == "slurm"


def test_a_source_that_has_given_no_job_may_change_its_format(site, api):
    source, _ = add_source(site, "farm")
    forget_jobs(site, source)
    reply = api.patch(f"/api/v1/accounting/log-sources/{source.pk}/", {"format": "pbs"})
    assert reply.json()["format"] == "pbs"


def test_a_zone_that_is_typed_in_the_form_waits_for_its_preview(farm, admin_client, run_tasks):
    form = saved_in_the_form(admin_client, farm, name="new", time_zone="Europe/Zurich")
    preview = admin_client.post(page("logsource_move", farm.pk), form.context["form"].initial)
    run_tasks()
    assert "The times of 1 job" in preview.text
    assert LogSource.objects.values_list("name", "time_zone").get() == ("new", "UTC")
    admin_client.post(page("logsource_move", farm.pk), {"previewed": preview.context["previewed"]})
    run_tasks()
    assert Job.objects.get().end_time == epoch(END) - 7200


def test_a_zone_that_moves_nothing_is_saved_at_once(site, admin_client):
    saved_in_the_form(admin_client, add_source(site, "farm")[0], time_zone="Europe/Zurich")
    assert LogSource.objects.get().time_zone == "Europe/Zurich"


def test_the_configuration_file_warns_of_a_move(farm, tmp_path):
    said = str(configured(tmp_path, "time_zone: Europe/Zurich", "--dry-run"))
    assert "moves the source's stored jobs" in said
    assert "moves" not in str(configured(tmp_path, "is_virtual: true", "--dry-run"))
