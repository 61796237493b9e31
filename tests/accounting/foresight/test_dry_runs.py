"""The previews of corrections, and the configuration file, name the sent months first."""

from datetime import date

import pytest
import yaml
from django.core.files.uploadedfile import SimpleUploadedFile

from accounting.corrections import move_plans
from accounting.corrections.forgetting import forget_jobs
from accounting.corrections.thawing import plan_acceptance, thaw
from accounting.ingest import dry_runs
from accounting.ingest.runs import read_source
from accounting.models import Benchmark, LogFile, PublishingSettings, SubmitHostSettings
from accounting.reported.importing import import_summaries
from portal.configuration.applying import apply_configuration
from portal.configuration.exporting import export_configuration
from portal.core.models import Site
from tests.accounting.corrections.helpers import (
    add_source,
    command,
    freeze,
    october,
    page,
    sacct,
    submitted,
)
from tests.accounting.foresight.helpers import APPROVAL, BOTH, ENDS, edit, publish, waiting
from tests.accounting.publishing.helpers import choose

pytestmark = pytest.mark.postgresql

API = "/api/v1/accounting"
ONE, TWO = (
    f"This changes {n} that EXAMPLE-SITE has sent" for n in ("1 closed month", "2 closed months")
)
MAY = TWO.replace("changes", "may change") + f": 2025-09, 2025-10. {APPROVAL}"
RAISED = f"{TWO}: 2025-09, 2025-10 (each: work +60.0%). {APPROVAL}"
EMPTIED = (
    f"{TWO}: 2025-09 (work -100.0%, jobs 1 to 0); 2025-10 (work -100.0%, jobs 2 to 0). {APPROVAL}"
)
NEW_LEVEL = "benchmarks: [{type: HEPscore23, level: 16}]"


def said_first(*words):
    return command(*words, "--site", "EXAMPLE-SITE")[1].splitlines()[0]


def file_with(line):
    return f"sites:\n  - name: EXAMPLE-SITE\n    {line}\n".encode()


def applied(line, **options):
    return apply_configuration("site.yaml", file_with(line), **options)


@pytest.mark.parametrize("source", ["farm", "ce"])
def test_forgetting_names_the_months_of_its_jobs_or_of_its_ce_records_jobs(sent, source):
    words = "accounting_forget", "--source", source
    assert said_first(*words, "--dry-run") == f"{TWO}: 2025-09, 2025-10. {APPROVAL}"
    assert said_first(*words, "--month", "2025-10", "--dry-run") == f"{ONE}: 2025-10. {APPROVAL}"
    said_first(*words)
    assert list(waiting()) == BOTH


def test_an_open_month_follows_at_the_next_publication(sent, farm, admin_client):
    choose(sent, close_after_days=10)
    text = edit(admin_client, page("logsource_forget", farm.pk)).response.text
    assert text.index("2 months that EXAMPLE-SITE has sent") < text.index("will be forgotten")
    assert "with the next publication" in text


def test_reading_back_says_whether_apel_has_those_figures_already(sent, farm):
    forgetting = forget_jobs(sent, farm, date(2025, 10, 1))
    said = dry_runs.plan_reading_back(forgetting, farm).sentences[0]
    assert said == f"{ONE}: 2025-10 (as sent). APEL has these figures already."
    command("accounting_publish", "--approve")
    said = dry_runs.plan_reading_back(forgetting, farm).sentences[0]
    assert said == f"{ONE}: 2025-10 (jobs 0 to 2). {APPROVAL}"


@pytest.mark.parametrize(
    ("options", "foreseen"),
    [
        (["--benchmark", "HEPscore23=16"], RAISED),
        (["--cluster", "b"], EMPTIED),
        (
            ["--time-zone", "Europe/Zurich"],
            f"{TWO}: 2025-09, 2025-10 (each: the same totals). {APPROVAL}",
        ),
    ],
)
def test_a_dry_run_of_the_ingest_says_what_its_run_then_does(sent, options, foreseen):
    words = "accounting_ingest", "--source", "farm", *options
    assert (said_first(*words, "--dry-run"), waiting()) == (foreseen, {})
    assert (said_first(*words), list(waiting())) == (foreseen, BOTH)


def upload(api, farm, *texts):
    files = [SimpleUploadedFile(f"log-{n}", text.encode()) for n, text in enumerate(texts)]
    body = {"file": files, "replace": True, "dry_run": True}
    return api.post(f"{API}/log-sources/{farm.pk}/upload/", body, format="multipart").json()


def test_replacing_names_only_the_months_whose_jobs_differ(sent, farm, api):
    same, corrected = sacct(1, ENDS[0]), sacct(2, ENDS[1], cores=2)
    assert (
        upload(api, farm, same + corrected)["sentences"][0]
        == f"{ONE}: 2025-10 (work +50.0%). {APPROVAL}"
    )
    assert "has sent" not in str(upload(api, farm, same, sacct(9, ENDS[0])))


def test_what_cannot_be_tried_names_the_months_that_it_may_change(sent, farm, api, monkeypatch):
    monkeypatch.setattr(dry_runs, "RECORDS_FOR_A_PAGE", 1)
    monkeypatch.setattr(move_plans, "ROWS_FOR_A_PAGE", 1)
    shipped = farm.files.create(kind=LogFile.Kind.SHIPPED_FILE, path="batch:/var/log/sacct")
    assert upload(api, farm, sacct(1, ENDS[0]), sacct(2, ENDS[1]))["sentences"][0] == MAY
    assert dry_runs.plan_rereading(shipped, replace=True).sentences[0] == MAY
    assert move_plans.plan_change(farm, cluster="b").sentences[0] == MAY


def test_a_move_to_another_site_names_the_months_of_both(sent, farm):
    other = choose(Site.objects.create(name="OTHER"))
    Benchmark.objects.create(site=other, type="HEPscore23", level=10)
    source, folder = add_source(other, "own", format="slurm")
    (folder / "log").write_text(sacct(9, ENDS[1]))
    (folder / "ce").write_text(submitted(9, ENDS[1]))
    command("accounting_ingest", "--site", "OTHER", "--source", source.name)
    publish()
    assert set(move_plans.plan_site_move(farm, other).warnings) == {
        EMPTIED,
        "This changes 1 month that OTHER has sent: 2025-10 (work +200.0%, jobs 1 to 3). "
        "APEL gets the new figures with the next publication.",
    }


def test_accepting_fewer_jobs_says_that_the_month_then_waits(sent):
    freeze(sent, "2025-10")
    choose(sent, enabled=True)
    thaw(october())
    assert plan_acceptance(october()).sentences[0] == f"{ONE}: 2025-10. {APPROVAL}"
    command("accounting_thaw", "--month", "2025-10", "--accept")
    assert list(waiting()) == ["2025-10"]


def test_removing_reported_summaries_names_the_months_that_then_go(site, farm, api):
    table = "Site,Year,Month,SubmitHost,VO,NumberOfJobs,WallDuration,CpuDuration\n"
    table += "EXAMPLE-SITE,2025,10,ce.example.org,atlas,2,7200,60\n"
    import_summaries([("theirs.csv", SimpleUploadedFile("theirs.csv", table.encode()))])
    choose(site)
    publish()
    plan = api.post(f"{API}/reported-summaries/remove/", {"site": site.pk, "dry_run": True}).json()
    assert "keep 2 jobs of 2025-10 from being published" in plan["warnings"][0]
    assert (plan["removed"], site.reported_summaries.count()) == (1, 1)


def test_the_file_names_them_first_in_a_dry_run_and_a_real_one(sent):
    source, folder = add_source(sent, "new", format="slurm")
    (folder / "log").write_text(sacct(9, "2025-12-09T12:00:00"))
    read_source(source)
    line = "log_sources: [{name: new, cluster: b}]\n    " + NEW_LEVEL
    planned = applied(line, dry_run=True)
    assert (planned.warnings[0], len(planned.warnings), waiting()) == (RAISED, 2, {})
    assert applied(line).warnings[0] == RAISED
    assert (list(waiting()), applied(line).warnings) == (BOTH, [])


def test_the_files_page_and_route_name_them(sent, admin_client, api):
    url = "/api/v1/configuration/?dry_run=true"
    reply = api.post(url, file_with(NEW_LEVEL), content_type="application/yaml")
    assert reply.json()["warnings"] == [RAISED]
    file = SimpleUploadedFile("site.yaml", file_with(NEW_LEVEL))
    asked = edit(admin_client, "/admin/core/site/configuration/", file=file)
    assert "2025-09, 2025-10 (each: work +60.0%)" in asked.response.text
    assert (asked.submit().status_code, list(waiting())) == (302, BOTH)


def test_a_file_that_moves_jobs_names_the_months_that_may_change(sent):
    assert applied("log_sources: [{name: farm, cluster: b}]", dry_run=True).warnings[0] == MAY


@pytest.mark.parametrize("written", ["{first_month: null}", ""])
def test_a_file_that_takes_the_first_month_away_says_so(site, written):
    choose(site)
    assert applied("publishing_settings: {grace_hours: 2}").warnings == []
    [warning] = applied(f"publishing_settings: {written}", prune=True).warnings
    assert "nothing more of it is published. To go on, put first_month: 2000-01" in warning


def test_a_file_from_before_an_upgrade_does_not_stop_a_site_that_is_publishing(sent):
    report = applied("publishing_settings: {first_month: null}")
    assert (report.changes, report.warnings) == ([], [])


def test_the_file_holds_when_months_close_and_a_ces_last_month(site):
    applied("publishing_settings: {close_after_days: 3}")
    applied("submit_host_settings: [{submit_host: ce.example.org, last_month: 2025-09}]")
    text = export_configuration()
    [written] = yaml.safe_load(text)["sites"]
    assert written["publishing_settings"]["close_after_days"] == 3
    PublishingSettings.objects.all().delete()
    SubmitHostSettings.objects.all().delete()
    apply_configuration("site.yaml", text.encode())
    assert PublishingSettings.objects.get().close_after_days == 3
    assert SubmitHostSettings.objects.get().last_month == date(2025, 9, 1)
