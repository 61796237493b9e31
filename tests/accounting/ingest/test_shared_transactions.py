"""Deliveries that are at hand share a transaction, and a long run lets other writers in."""

import threading
from dataclasses import replace

import pytest
from django.db import connection

from accounting.ingest import storing
from accounting.ingest.runs import ingest
from accounting.models import Job
from accounting.sources.files.feed import FileFeed
from accounting.sql import locks
from portal.console.demo.sample_logs import ce_line, lsf_line
from portal.core.models import VO
from tests.accounting.ingest.helpers import one_job

pytestmark = pytest.mark.postgresql


class AllAtHand(FileFeed):
    def deliveries(self):
        left = len(self.paths)
        for delivery in super().deliveries():
            left -= 1
            yield delivery._replace(next_is_ready=lambda left=left: left > 0)


@pytest.mark.parametrize("feed", [FileFeed, AllAtHand])
@pytest.mark.parametrize("order", ["abc", "cba", "bca"])
@pytest.mark.parametrize("at_once", [1, 2, 3])
def test_the_nearest_ce_record_wins_however_they_come(
    source, logs, monkeypatch, feed, order, at_once
):
    monkeypatch.setattr(storing, "SECONDS_FOR_A_TRANSACTION", 3600)
    job, other = one_job(id=1), one_job(id=2)
    (logs / "lsb.acct").write_text(lsf_line(job) + lsf_line(other))
    (logs / "a").write_text(ce_line(replace(job, ce="far", submitted=job.submitted - 500)))
    (logs / "b").write_text(ce_line(replace(job, ce="near")))
    (logs / "c").write_text(ce_line(replace(job, ce="theirs", account=9)) + ce_line(other))
    ingest(FileFeed(source, [logs / "lsb.acct"]))

    for start in range(0, 3, at_once):
        ingest(feed(source, [logs / name for name in order[start : start + at_once]]))

    hosts = Job.objects.order_by("job_id").values_list("identity__ce_id", flat=True)
    assert [host.partition(":")[0] for host in hosts] == ["near", "ce01.example.org"]


def test_transactions_in_close_succession_let_another_writer_in(
    transactional_db, site, monkeypatch
):
    monkeypatch.setattr(locks, "LONGEST_TURN_SECONDS", 0.1)

    def write():
        VO.objects.create(name="meanwhile")
        connection.close()

    writer = threading.Thread(target=write)
    with locks.site_transaction(site):
        writer.start()
    for _ in range(100):
        with locks.site_transaction(site):
            if has_written := VO.objects.exists():
                break
            writer.join(0.05)
    writer.join()
    assert has_written
