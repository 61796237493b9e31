"""Where publishing begins: the first month, and the months that another program has published."""

from datetime import date
from importlib import import_module

import pytest
from django.apps import apps

from accounting.apel.publishing import publish_site
from accounting.apel.reconciliation import Reconciliation
from accounting.apel.sending import send_outbox
from accounting.apel.standing import Owed, Standing
from accounting.apel.transport.outbox import Outbox
from accounting.models import Month, OutboxMessage, PublishingSettings
from accounting.reported.importing import remove_summaries
from accounting.reports.delivery import monthly_work
from portal.console.services.findings import find
from tests.accounting.corrections.helpers import command
from tests.accounting.ingest.helpers import DAY, OCTOBER, one_job
from tests.accounting.publishing.helpers import choose, load, october, outbox_texts, pending, run
from tests.accounting.reported.helpers import record, report

FIRST_DAY, NOVEMBER = date(2025, 10, 1), date(2025, 11, 1)
OTHER_CE = "other.example.org"


def findings(rule):
    return [finding for finding in find() if finding.rule == rule]


def months_in_outbox():
    waiting = Month.objects.filter(publications__messages__name__in=Outbox().names())
    return sorted({month.label for month in waiting})


@pytest.fixture
def written(site):
    """Two months wait in the outbox, and there is no sender."""
    load(one_job(id=1, ended=OCTOBER - 5 * DAY), one_job(id=2), one_job(id=3, ce=OTHER_CE))
    publish_site(site)


@pytest.fixture
def saving(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)


def test_with_no_first_month_nothing_is_written_and_all_is_owed(site, api):
    PublishingSettings.objects.all().delete()
    site.submit_host_settings.create(submit_host="ce01.example.org", first_month=FIRST_DAY)
    load(one_job(id=1), one_job(id=2, ce=None))
    for options in [], ["--month=2025-10"], ["--approve"]:
        assert "first month" in command("accounting_publish", *options)[1]
    assert api.post(f"/api/v1/accounting/months/{october().pk}/publish/").status_code == 400
    assert outbox_texts() == []
    printed, warned = command("accounting_publish", "--dry-run")
    assert ("NumberOfJobs: 1" in printed, "first month" in warned) == (True, True)
    assert Standing.of(october()).owed == {Owed.NO_FIRST_MONTH: 2}
    assert len(findings("no_first_month")) == 1
    choose(site, enabled=False, first_month=None)
    assert (Standing.of(october()).owed, findings("no_first_month")) == ({}, [])


def test_a_first_month_takes_back_the_earlier_months_at_once(site, written, saving):
    with saving():
        choose(site, first_month=FIRST_DAY)
    assert months_in_outbox() == ["2025-10"]
    assert [month.label for month in site.months.filter(publications=None)] == ["2025-09"]


def test_a_month_stays_if_a_message_has_left_or_a_submit_host_starts_by_then(site, written, saving):
    Outbox().remove(Outbox().names()[0])
    site.submit_host_settings.create(submit_host=OTHER_CE, first_month=FIRST_DAY)
    with saving():
        choose(site, first_month=NOVEMBER)
    assert months_in_outbox() == ["2025-09", "2025-10"]


@pytest.mark.parametrize("way", ["unnoticed", "noticed", "broker"])
def test_an_upgrade_gives_the_earliest_month_of_which_a_message_has_left(site, written, way):
    message = OutboxMessage.objects.latest("pk")
    if way == "broker":
        OutboxMessage.objects.filter(pk=message.pk).update(broker_id="7")
    else:
        Outbox().remove(message.name)
    if way == "noticed":
        send_outbox()
    PublishingSettings.objects.all().delete()
    upgrade()
    assert PublishingSettings.of(site).first_month == FIRST_DAY
    assert (publish_site(site), months_in_outbox()) == ([], ["2025-10"])


@pytest.mark.parametrize("first_month", [None, date(2025, 9, 1)])
def test_after_an_upgrade_waiting_messages_go_only_with_a_first_month(site, written, first_month):
    choose(site, first_month=first_month)
    upgrade()
    run("accounting_publish")
    assert PublishingSettings.of(site).first_month == first_month
    assert months_in_outbox() == (["2025-09", "2025-10"] if first_month else [])


def test_an_edit_from_before_an_upgrade_needs_no_approval(site, written):
    choose(site, close_after_days=0, exclude_vos="cms", send_local_jobs=True)
    site.submit_host_settings.create(submit_host=OTHER_CE, held_back=True)
    site.benchmarks.update(level=16, valid_from=date(2025, 9, 2))
    figures = october().publications.get().figures
    upgrade()
    assert (october().publications.get().figures, pending()) == (figures, [])
    assert len(publish_site(site)) == 2


def upgrade():
    migration = import_module("accounting.migrations.0020_first_months_and_agreed_terms")
    for step in migration.Migration.operations:
        step.code(apps, None)


@pytest.mark.parametrize(("named", "sent"), [("ce01.example.org:9619/x", 1), (None, 0)])
def test_a_reported_month_of_a_ce_stays_until_its_summaries_are_removed(site, apel, named, sent):
    load(one_job(id=1), one_job(id=2, ce=OTHER_CE))
    report(record(SubmitHost=named))
    publish_site(site)
    apel.take_outbox()
    assert apel.totals(site.name)["NumberOfJobs"] == sent
    assert len(findings("month_reported")) == 2 - sent
    assert monthly_work([site], FIRST_DAY, FIRST_DAY)[0].unsent_hours == {}
    remove_summaries(site)
    publish_site(site)
    apel.take_outbox()
    assert (apel.totals(site.name)["NumberOfJobs"], findings("month_reported")) == (2, [])


def test_an_import_takes_back_what_has_not_left_and_leaves_what_has(site, written, apel):
    report(record())
    assert months_in_outbox() == ["2025-09"]
    publish_site(site)
    apel.take_outbox()
    report(record(SubmitHost=OTHER_CE))
    assert (publish_site(site), apel.totals(site.name, "2025-10")["NumberOfJobs"]) == ([], 1)


def test_a_job_record_with_no_vo_waits_unless_it_has_gone_already(site, apel, monkeypatch):
    choose(site, message_format="jobs-v0.4")
    load(one_job(id=1), one_job(id=2))
    site.identities.update(fqan="")
    site.months.update(rules_digest="")
    assert publish_site(site) == []
    assert Standing.of(october()).owed == {Owed.NO_VO: 2}
    with monkeypatch.context() as patch:  # as an earlier release published it
        patch.setattr("accounting.apel.domain.policy.Policy._needs_vo", lambda *_: False)
        publish_site(site)
    load(one_job(id=3), one_job(id=4, vo="cms"))
    site.identities.filter(fqan__contains="atlas").update(fqan="")
    site.months.update(rules_digest="")
    publish_site(site)
    apel.take_outbox()
    assert sorted(job_id for _, job_id, _ in apel.jobs) == ["1", "2", "4"]
    [warning] = [each for each in Reconciliation(october()).discrepancies if "no VO" in each]
    assert warning.startswith("1 jobs are held back")
