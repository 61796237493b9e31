import gzip
from pathlib import Path
from unittest.mock import Mock

import pytest
from cryptography.fernet import Fernet
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from accounting.apel.publishing import publish_month, publish_site
from accounting.apel.standing import Standing
from accounting.corrections.erasing import begin_erasure, carry_out
from accounting.corrections.retention import prune_site
from accounting.corrections.retry import retry_rejected
from accounting.corrections.thawing import thaw
from accounting.corrections.traces import Traces
from accounting.models import (
    Erasure,
    Job,
    Month,
    OutboxMessage,
    RejectedRecord,
    Retention,
    Summary,
)
from accounting.models.publishing import MESSAGE_FORMATS
from cloudsched.models import Group, JobRow
from portal.configuration.applying import apply_configuration
from portal.core.models import Site
from tests.accounting.corrections.helpers import Killed, command, epoch, page
from tests.accounting.publishing.helpers import Apel, choose, outbox_texts
from tests.accounting.questions.helpers import picked, read, record, rows_of, sacct, usage
from tests.core.browsing import Form

pytestmark = pytest.mark.postgresql

NAME = "O'Brien & Zoë"
DN = f"/DC=org/DC=example/CN={NAME}"
ERASE = "/api/v1/accounting/erasures/erase/"


def read_theirs(*ids, dn=DN, options=(), **fields):
    whose = {"SubmitHost": "ce.example.org", "FQAN": "/atlas", "GlobalUserName": dn} | fields
    return read(*(record(n, **whose) for n in ids), log_format="records", options=options)


def erase(*options):
    return command("accounting_erase", *options or ("--dn", DN))


def tables_with(text):
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            found |= {table for row in cursor.fetchall() if text in str(row)}
    return found


@pytest.fixture
def site(site):
    site.benchmarks.create(type="HEPscore23", level=10)
    return choose(site, send_local_jobs=True, close_after_days=0)


def test_a_name_that_was_never_sent_is_in_no_table_and_stays_out(site):
    read_theirs(1)
    read_theirs(2, dn=f"{DN}/CN=123456/CN=proxy")
    read_theirs(3, dn="/DC=org/DC=example/CN=Other")
    read_theirs(4, WallDuration="long")
    before = usage()
    assert erase("--dry-run", "--dn", DN)[0]["jobs"] == 2
    assert tables_with("Brien")

    assert "APEL's own copy" in erase()[1]
    assert (tables_with("Brien"), usage()) == (set(), before)
    assert read_theirs(1, 5, options=["--replace"])["replaced"] == 0
    read_theirs(6, WallDuration="long")
    publish_site(site)
    assert (tables_with("Brien"), "Brien" in str(outbox_texts())) == (set(), False)
    assert "erased before" in erase()[1]


@pytest.mark.parametrize("message_format", MESSAGE_FORMATS)
def test_a_sent_month_goes_again_with_the_name_and_no_page_shows_it(
    site, admin_client, api, message_format
):
    site.benchmarks.update(type="HEPSPEC")
    read_theirs(1, LocalUserId="obrien")
    read(sacct(2, user="obrien"))
    publish_site(choose(site, message_format=message_format))
    (apel := Apel()).take_outbox()
    erase()
    assert "2026-03" in erase("--user", "obrien")[1]
    month = Month.objects.get()
    assert not Standing.of(month).target.differs

    read_theirs(3, LocalUserId="obrien")
    shown = [
        command("accounting_publish", "--dry-run")[0],
        admin_client.get(page("month_preview", month.pk)).text,
    ]
    shown.append(api.get(f"/api/v1/accounting/months/{month.pk}/preview/").text)
    publish_site(site)
    shown += [
        admin_client.get(page("outboxmessage_change", m.pk)).text
        for m in OutboxMessage.objects.all()
    ]
    assert ("brien" in str(shown).lower(), all("erased-" in text for text in shown[:3])) == (
        False,
        True,
    )
    assert ("erased-" in str(outbox_texts()), "Brien" in str(outbox_texts())) == (False, True)
    apel.take_outbox()
    assert apel.totals(site.name)["NumberOfJobs"] == 3


def test_a_month_that_is_first_sent_afterwards_has_the_pseudonym(site):
    read_theirs(1)
    publish_site(site)
    Apel().take_outbox()
    erase()
    read_theirs(2, end=epoch("2026-04-11T10:00"))
    publish_site(site)
    assert ("erased-" in str(outbox_texts()), "Brien" in str(outbox_texts())) == (True, False)


@pytest.mark.parametrize("pattern", [DN, f"*CN={NAME}", "/DC=org/*"])
def test_rules_match_as_before_and_hide_the_name_too(site, pattern):
    rules = [{"field": "dn", "pattern": pattern, "fqan": "/dune"}]
    file = repr({"sites": [{"name": site.name, "mapping_rules": rules}]}).encode()
    apply_configuration("a", file)
    read_theirs(1, FQAN="")
    erase()
    read_theirs(2, FQAN="")
    assert apply_configuration("a", file).changes == []
    assert (picked(usage("vo"), "vo", "jobs"), tables_with("Brien")) == ([("dune", 2)], set())


def test_a_late_ce_record_still_finds_an_erased_users_job(site, data_dir):
    read(sacct(1, user="obrien"))
    erase("--user", "obrien")
    fields = (
        "timestamp=2026-03-10 23:00:00",
        "userFQAN=/cms",
        "ceID=ce:1/c",
        "lrmsID=1",
        "userDN=/CN=pilot",
    )
    (log := data_dir / "blahp.log").write_text(
        " ".join(f'"{f}"' for f in (*fields, "localUser=obrien")) + "\n"
    )
    command("accounting_ingest", "--source=slurm", log)
    assert (picked(usage("vo"), "vo"), tables_with("obrien")) == ([("cms",)], set())


def test_a_user_who_is_named_like_their_vo_leaves_the_vo_alone(site):
    local = {"InfrastructureType": "local", "LocalUserId": "alice", "FQAN": "/alice/alice"}
    read(record(1, **local), record(2, Site="ELSEWHERE", **local), log_format="records")
    erase("--user", "alice")
    Site.objects.update(former_names=["ELSEWHERE"])
    assert retry_rejected(RejectedRecord.objects.all(), then=str) == 1
    assert picked(usage("vo"), "vo", "jobs") == [("alice", 2)]
    assert {row["FQAN"][:14] for row in rows_of("accounting_jobs")} == {"/alice/erased-"}


def test_a_saved_copy_loses_the_name_and_still_reads_back(site):
    read_theirs(1)
    copy = command("accounting_forget", "--source=records")[0]["saved_to"]
    assert erase()[0]["saved_copies"] == 1
    assert b"Brien" not in gzip.decompress(Path(copy).read_bytes())
    assert command("accounting_ingest", "--source=records", copy)[0]["added"] == 1


def test_a_frozen_month_shows_no_name_and_still_corrects_apels_copy(site, admin_client):
    read_theirs(1)
    read_theirs(2, dn="/CN=Other Person")
    publish_site(site)
    (apel := Apel()).take_outbox()
    prune_site(Retention.objects.create(site=site, months=1))
    month = Month.objects.get(frozen=True)
    shown = admin_client.get(page("month_preview", month.pk), {"again": "on"}).text
    shown += command("accounting_export", "summaries")[0]
    assert ("Brien" in shown, "Other Person" in shown, publish_site(site)) == (False, False, [])

    assert erase()[0]["summaries"] == 1
    assert tables_with("Brien") == {"accounting_publication"}
    publish_month(month)
    assert all(name in str(outbox_texts()) for name in ("Brien", "Other Person"))
    assert "erased-" not in str(outbox_texts())
    thaw(month)
    read_theirs(1, 3)
    read_theirs(2, 4, dn="/CN=Other Person")
    command("accounting_publish", "--approve")
    apel.take_outbox()
    assert apel.totals(site.name)["NumberOfJobs"] == 4
    assert Summary.objects.filter(global_user_name__startswith="erased-").count() == 1


@pytest.mark.parametrize("typed", [DN.upper(), f"CN={NAME}, DC=example, DC=org", f" {DN} "])
def test_a_dn_is_found_however_it_is_written(site, typed):
    read_theirs(1)
    assert (erase("--dn", typed)[0]["jobs"], tables_with("Brien")) == (1, set())


@pytest.mark.parametrize(
    "asked", [("--dn", DN[:-1]), ("--dn", "/DC=org"), ("--user", "nobody"), ("--dn", " ")]
)
def test_a_name_that_is_nowhere_is_refused(site, asked):
    read_theirs(1)
    with pytest.raises(CommandError, match=r"nothing was erased|Give either"):
        erase(*asked)
    assert not Erasure.objects.exists()


def test_an_erasure_that_is_killed_is_finished_by_the_next_run(site, monkeypatch):
    read_theirs(1, WallDuration="long")
    read_theirs(2)
    publish_site(site)
    [erasure] = begin_erasure([site], dn=DN)
    with monkeypatch.context() as patch:
        patch.setattr(Traces, "hide_in_texts", Mock(side_effect=Killed))
        with pytest.raises(Killed):
            carry_out(erasure)
    carry_out(Erasure.objects.get())
    assert (tables_with("Brien"), publish_site(site)) == ({"accounting_publication"}, [])


def test_a_source_takes_its_erasures_to_another_site(site, run_tasks):
    read_theirs(1)
    erase()
    other = Site.objects.create(name="OTHER")
    command("accounting_move", "--source=records", f"--site={site}", "--to-site=OTHER")
    read(record(2, GlobalUserName=DN), log_format="records", site="OTHER")
    assert (Job.objects.filter(site=other).count(), tables_with("Brien")) == (2, set())


def test_without_its_key_the_name_can_be_entered_again(site, settings):
    read_theirs(1)
    erase()
    settings.ENCRYPTION_KEYS = [Fernet.generate_key()]
    with pytest.raises(CommandError, match="erase the name again"):
        read_theirs(2)
    erase()
    assert (read_theirs(2, 3)["added"], tables_with("Brien")) == (2, set())


def test_the_page_asks_first(site, admin_client, run_tasks):
    read_theirs(1)
    form = Form(admin_client, page("erasure_erase"))
    preview = form.submit({"dn": DN})
    assert ("Jobs: 1;" in preview.text, Erasure.objects.count()) == (True, 0)
    form.after(preview).submit()
    run_tasks()
    assert (Erasure.objects.get().finished_at is not None, tables_with("Brien")) == (True, set())


def test_a_limited_user_erases_at_their_own_sites_alone(site, make_user, api_as, run_tasks):
    read_theirs(1)
    read(record(1, GlobalUserName=DN), log_format="records", site="OTHER")
    assert api_as(make_user("viewer")).post(ERASE, {"dn": DN}).status_code == 403
    api = api_as(make_user("accountant", only=[site]))
    assert api.post(ERASE, {"dn": DN, "dry_run": True}).json()["jobs"] == 1
    assert api.post(ERASE, {"dn": DN}).status_code == 202
    run_tasks()
    assert picked(rows_of("accounting_jobs", "--dn=Brien"), "Site") == [("OTHER",)]


def test_a_limited_user_erases_nobody_in_a_cloud_group_of_others(site, make_user, api_as):
    read(sacct(1, user="obrien"))
    Group.objects.create(name="theirs").job_rows.create(
        user="obrien@example.org", queued=timezone.now()
    )
    api_as(make_user("accountant", only=[site])).post(ERASE, {"user": "obrien"})
    assert JobRow.objects.get().user == "obrien@example.org"
    erase("--user", "obrien")
    assert tables_with("obrien") == set()
