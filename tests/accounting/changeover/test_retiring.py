import shutil
from datetime import date, timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from accounting.ingest.runs import read_source
from accounting.ingest.shipments import note_report
from accounting.models import Job, LogSource, SubmitHostSettings
from accounting.tasks.retiring import retire
from portal.console.demo.sample_arc import write_database
from portal.console.demo.sample_formats import SLURM_LOG
from portal.console.demo.sample_logs import write_logs
from portal.console.services.findings import find
from portal.console.services.status import status_cards
from tests.accounting.changeover.helpers import APRIL, MARCH, NEW, OLD, log_jobs, source_with_jobs
from tests.accounting.corrections.helpers import add_source, command, page, sacct, submitted
from tests.accounting.ingest.helpers import one_job
from tests.accounting.publishing.helpers import Server, choose
from tests.core.browsing import Form

ROUTE = "/api/v1/accounting/submit-host-settings/retire/"


@pytest.fixture
def old(site):
    """The source of the CE that is to be retired."""
    site.benchmarks.create(type="HEPscore23", level=10)
    return source_with_jobs(site, "old", OLD, MARCH)


def retire_old(*options):
    return command("accounting_retire", OLD, *options)


def enabled():
    return set(LogSource.objects.filter(enabled=True).values_list("name", flat=True))


def last_month():
    return SubmitHostSettings.objects.get().last_month


def add_shipper(source, host, ago=timedelta(0)):
    heard = timezone.now() - ago
    return source.shippers.create(host=host, paths="/log", digest=host, last_report_at=heard)


def a_moment_ago():
    return f"{timezone.now() - timedelta(minutes=1):%Y-%m-%dT%H:%M:%S}"


def test_it_ends_with_its_last_job_and_only_its_own_source_goes_off(site, old):
    source_with_jobs(site, "new", NEW, APRIL)
    planned, _ = retire_old("--dry-run")
    assert (enabled(), SubmitHostSettings.objects.count()) == ({"old", "new"}, 0)

    done, said = retire_old()

    assert done == planned
    assert (done["last_month"], done["switched_off"], enabled()) == ("2025-03", ["old"], {"new"})
    assert "To undo this" in said
    assert not retire.scheduled_subjects()
    assert retire_old()[0] == done | {"switched_off": []}


@pytest.mark.parametrize(
    ("options", "month", "jobs"), [((), 4, 2), (("--last-month", "2025-03"), 3, 1)]
)
def test_jobs_of_the_last_run_move_only_a_month_that_nobody_chose(site, old, options, month, jobs):
    choose(site, first_month=date(2025, 1, 1))
    log_jobs(old, OLD, APRIL)
    _, said = retire_old(*options)
    command("accounting_publish")
    (server := Server()).drain()
    assert (last_month().month, server.jobs().total()) == (month, jobs)
    assert ("leaves out 1 later job" in said) == bool(options)


def test_retiring_again_keeps_the_month_that_was_chosen(old):
    log_jobs(old, OLD, APRIL)
    retire_old("--last-month", "2025-03")
    assert retire_old()[0]["last_month"] == "2025-03"


def test_the_preview_counts_later_jobs_and_those_that_apel_has(site, old):
    choose(site, first_month=date(2025, 1, 1))
    log_jobs(old, OLD, APRIL, APRIL)
    read_source(old)
    command("accounting_publish")
    log_jobs(old, OLD, "2025-05-02T10:00:00")
    read_source(old)
    planned, said = retire_old("--last-month", "2025-03", "--dry-run")
    assert (planned["later_jobs"], planned["withdrawn_jobs"]) == (3, 2)
    assert said.startswith("This changes 1 month that EXAMPLE-SITE has sent: 2025-04 (work -100.0%")
    assert "leaves out 3 later jobs of old.example.org, up to 2025-05-02" in said


@pytest.mark.parametrize(
    ("ce", "fault"),
    [
        ("olf.example.org", "Did you mean old.example.org?"),
        ("old", "Did you mean old.example.org?"),
        ("local-batch", "is no CE"),
    ],
)
def test_a_name_that_is_no_ce_of_the_site_is_refused(old, ce, fault):
    with pytest.raises(CommandError, match=fault):
        command("accounting_retire", ce, "--last-month", "2025-03")
    assert not SubmitHostSettings.objects.exists()


@pytest.mark.parametrize(("other", "named"), [(NEW, NEW), (None, "local jobs")])
def test_a_source_that_others_use_stays_on(old, other, named):
    log_jobs(old, other, MARCH)
    read_source(old)
    assert f'"old" stays on, for {named}.' in retire_old("--dry-run")[1]
    retire_old()
    assert enabled() == {"old"}


def test_a_source_stays_on_if_its_last_run_shows_another_ce(old):
    log_jobs(old, NEW, APRIL)
    retire_old()
    assert enabled() == {"old"}


def test_a_ce_log_goes_off_and_the_batch_log_stays_on_for_a_ce_whose_jobs_still_run(site):
    logs = {
        "batch": sacct(1, MARCH),
        "old": submitted(1, MARCH).replace("ce.example.org", OLD),
        "new": submitted(2, MARCH).replace("ce.example.org", NEW),
    }
    for name, text in logs.items():
        source, folder = add_source(site, name, format="slurm")
        (folder / "log").write_text(text)
        read_source(source)
    retire_old()
    assert enabled() == {"batch", "new"}


def test_arcs_database_goes_off_though_its_jobs_are_paired_with_the_batch_systems(site):
    jobs = [one_job(id=1, ce=OLD), one_job(id=2, ce=None)]
    batch, folder = add_source(site, "batch", format="slurm")
    write_logs(folder, jobs, SLURM_LOG._replace(lrms_id=None))
    arc, folder = add_source(site, "arc", format="arc")
    write_database(folder / "accounting_v2.db", jobs)
    read_source(batch)
    read_source(arc)
    retire_old()
    assert (Job.objects.count(), enabled()) == (2, {"batch"})


def test_a_source_goes_off_with_the_last_of_its_ces(old):
    log_jobs(old, NEW, MARCH)
    retire_old()
    assert command("accounting_retire", NEW.upper())[0]["switched_off"] == ["old"]


def test_a_last_run_that_fails_switches_nothing_off_until_it_works(site, old, tmp_path):
    source_with_jobs(site, "other", OLD, MARCH)
    shutil.move(old.paths, tmp_path / "away")
    with pytest.raises(CommandError, match="the last run failed"):
        retire_old()
    assert (enabled(), last_month()) == ({"old", "other"}, date(2025, 3, 1))

    shutil.move(tmp_path / "away", old.paths)
    retire.function(retire.scheduled_subjects().get())
    assert enabled() == set()


def test_a_source_stays_on_until_its_shipper_has_sent_everything(old):
    shipper = add_shipper(old, OLD)
    assert "stays on until its shipper" in retire_old()[1]
    for faults, left_on in (["A file cannot be read."], {"old"}), ([], set()):
        note_report(shipper, faults, "")
        retire.function(retire.scheduled_subjects().get())
        assert enabled() == left_on


def test_a_source_stays_on_while_jobs_may_still_come(old):
    assert "before 2999-01 has begun" in retire_old("--last-month", "2999-01")[1]
    SubmitHostSettings.objects.all().delete()
    log_jobs(old, OLD, a_moment_ago())
    assert "others may still run" in retire_old()[1]
    assert "others may still run" in retire_old("--last-month", "2025-03")[1]
    assert enabled() == {"old"}


def test_clearing_the_month_ends_a_retirement_that_waits(old):
    shipper = add_shipper(old, OLD)
    retire_old()
    SubmitHostSettings.objects.update(last_month=None)
    note_report(shipper, [], "")
    retire.function(retire.scheduled_subjects().get())
    assert (enabled(), retire.scheduled_subjects().count()) == ({"old"}, 0)


def silences():
    rules = ("source_silent", "shipper_silent")
    return {(row.rule, row.subject) for row in find() if row.rule in rules}


def test_its_silence_raises_no_finding_and_that_of_others_still_does(site, old, admin_user):
    new = source_with_jobs(site, "new", NEW, APRIL)
    add_shipper(old, OLD, ago=timedelta(days=9))
    add_shipper(new, NEW, ago=timedelta(days=9))
    LogSource.objects.update(last_job_at=timezone.now() - timedelta(days=9))
    assert len(silences()) == 4

    retire_old()
    assert silences() == {("source_silent", "new"), ("shipper_silent", "new")}
    [logs] = [card for card in status_cards(admin_user) if card.title == "Logs"]
    assert [line.name for line in logs.lines] == ["new"]

    LogSource.objects.update(enabled=False)
    assert silences() == {("source_silent", "new")}


def test_its_shipper_on_a_shared_source_may_be_silent_unless_that_is_the_only_way_in(old):
    log_jobs(old, NEW, MARCH)
    add_shipper(old, OLD, ago=timedelta(days=9))
    retire_old()
    assert silences() == set()
    LogSource.objects.update(paths="")
    assert silences() == {("shipper_silent", "old")}


def test_the_crr_need_not_declare_it_any_longer(site, old):
    def disagreements():
        return {row.rule for row in find() if row.fix_url.startswith("/admin/crr/")}

    log_jobs(old, OLD, a_moment_ago())
    read_source(old)
    site.resources.create(name="farm", assigned_vos=["cms"])
    assert disagreements() == {"ce_undeclared", "vo_unassigned"}
    retire_old()
    assert disagreements() == set()


def test_the_page_previews_and_then_retires(site, old, admin_client, run_tasks):
    host = site.submit_host_settings.create(submit_host=OLD)
    button = admin_client.get(f"/admin/accounting/submithostsettings/{host.pk}/retire_this/")
    assert button.url.startswith(page("submithostsettings_retire"))
    form = Form(admin_client, button.url)
    preview = form.submit()
    assert "so it is switched off after a last run" in preview.text
    assert last_month() is None

    form.after(preview).submit()
    run_tasks()
    assert (last_month(), enabled()) == (date(2025, 3, 1), set())


def test_the_api_has_a_dry_run_and_keeps_to_a_users_sites(site, old, api_as, make_user, run_tasks):
    def post(user, **options):
        return api_as(user).post(ROUTE, {"site": site.pk, "ce": OLD} | options, format="json")

    assert post(make_user("viewer")).status_code == 403
    assert post(make_user("accountant", only=[])).status_code == 400
    accountant = make_user("accountant", only=[site])
    planned = post(accountant, dry_run=True).data
    assert (planned["last_month"], planned["sources_to_switch_off"]) == ("2025-03-01", ["old"])
    assert not SubmitHostSettings.objects.exists()

    assert post(accountant, last_month="2025-05").status_code == 202
    run_tasks()
    assert (last_month(), enabled()) == (date(2025, 5, 1), set())
