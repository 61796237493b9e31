from datetime import date, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from accounting.corrections.forgetting import begin_forgetting, carry_out
from accounting.corrections.retention import prune_site
from accounting.corrections.scope import Scope
from accounting.corrections.thawing import thaw
from accounting.ingest.runs import read_source
from accounting.models import LogSource, Month, Retention
from accounting.sources.feeds import feed_for
from accounting.sources.files import uploads
from accounting.tasks.ingest import run_feed
from portal.console.checks.corrections import check_corrections
from portal.console.domain.facts import Period
from tests.accounting.corrections.helpers import add_source, freeze, october, sacct, submitted

pytestmark = pytest.mark.postgresql

END = "2025-10-09T12:00:00"


def rules():
    period = Period.recent(date(2025, 10, 20))
    found = [seen for _, seen in check_corrections(period, timezone.now() + timedelta(1))]
    for fix in (seen.fix for seen in found):
        reverse(f"admin:{fix.page}", args=[fix.row_id] if fix.row_id else [])
    return [seen.rule for seen in found]


def read(site, name, text):
    source, folder = add_source(site, name, format="slurm")
    (folder / "log").write_text(text)
    read_source(source)
    return source


def test_two_sources_that_give_different_jobs_one_id_are_a_finding_until_they_are_parted(site):
    read(site, "a", sacct(1, END) + sacct(2, END))
    read(site, "copy", sacct(1, END) + sacct(3, END))
    assert rules() == []
    other = read(site, "b", sacct(2, "2025-10-12T08:00:00"))
    assert rules() == ["job_ids_shared"]
    LogSource.objects.filter(name="b").update(cluster="b")
    assert rules() == ["move_unfinished"]
    read_source(other)
    assert rules() == []


def test_late_jobs_are_a_finding_until_the_month_has_been_thawed_and_read(site):
    Month.objects.create(site=site, month="2025-10-01", frozen=True)
    source = read(site, "a", sacct(1, END))
    assert rules() == ["late_jobs"]
    thaw(october())
    assert rules() == ["thaw_unfinished"]
    read_source(source)
    assert rules() == []


@pytest.mark.parametrize(("frozen", "skipped"), [("2025-10", 0), ("2025-11", 1)])
def test_a_late_ce_log_is_a_finding_unless_an_open_month_has_its_jobs(site, frozen, skipped):
    ends = [END, "2025-11-01T01:00:00", "2025-12-01T01:00:00"]
    source = read(site, "a", "".join(sacct(*job) for job in enumerate(ends, 1)))
    freeze(site, frozen)

    def upload(text):
        uploads.confirm(source, uploads.keep(source, [SimpleUploadedFile("ce", text.encode())]))
        return run_feed(feed_for(source))

    upload(submitted(3, ends[2]))
    assert rules() == []
    result = upload(submitted(1, END))
    assert (rules(), october().late_ce_records) == (["late_jobs"], 1)
    assert result.count("Skipped 1 record of frozen months") == skipped
    thaw(october())
    assert "late_jobs" not in rules()


def test_a_forgetting_that_does_not_end_is_a_finding(site):
    forgetting = begin_forgetting(Scope(site, read(site, "a", sacct(1, END))))
    assert rules() == ["forgetting_unfinished"]
    carry_out(forgetting)
    assert rules() == []


def test_a_cut_upload_is_a_finding_until_it_comes_whole(site):
    source, log, seen = read(site, "a", ""), (sacct(1, END) + sacct(2, END)).encode(), []
    for content in (log[:-50], log):
        uploads.confirm(source, uploads.keep(source, [SimpleUploadedFile("log", content)]))
        read_source(source)
        seen.append(rules())
    assert seen == [["upload_cut"], []]


def test_a_clock_that_has_jumped_is_a_finding(site):
    long_ago = timezone.now() - timedelta(365)
    prune_site(Retention.objects.create(site=site, months=1, clock_believed_at=long_ago))
    assert rules() == ["clock_jumped"]
