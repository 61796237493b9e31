"""Publications that are cut short, or that run side by side."""

import errno
import itertools
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.core.management import CommandError
from django.db import connection

from accounting.apel.history import take_back
from accounting.apel.overview import overviews
from accounting.apel.publishing import publish_site
from accounting.apel.releasing import release
from accounting.apel.sending import send_outbox
from accounting.apel.transport.outbox import Outbox
from accounting.models import Broker, OutboxMessage, Publication
from portal.core.errors import Conflict
from tests.accounting.ingest.helpers import one_job, some_jobs
from tests.accounting.publishing.helpers import choose, load, october, outbox_texts, run

pytestmark = pytest.mark.postgresql


class Killed(BaseException):
    pass


def publish_until_killed(site, monkeypatch, written):
    add, calls = Outbox.add, itertools.count(1)

    def add_until_killed(*arguments):
        if written:
            add(*arguments)
        if next(calls) >= written:
            raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
        patch.setattr(Outbox, "add", add_until_killed)
        publish_site(site)


@pytest.mark.parametrize("written", [0, 1, 2])
@pytest.mark.parametrize("undone", [False, True])
def test_the_next_run_makes_up_for_one_that_was_killed(site, server, monkeypatch, written, undone):
    choose(site, message_format="summaries-v0.4")
    load(one_job(), benchmark="HEPSPEC=1")
    publish_site(site)
    load(benchmark="HEPSPEC=2")
    publish_until_killed(site, monkeypatch, written)
    level = 1 if undone else 2
    load(benchmark=f"HEPSPEC={level}")
    publish_site(site)

    server.drain()
    assert server.jobs("ServiceLevel") == {f"{{HEPSPEC: {level}.0}}": 1}


@pytest.mark.parametrize("fault", ["killed", "lost"])
def test_a_month_of_which_apel_may_have_a_part_is_not_taken_back(site, server, monkeypatch, fault):
    load(one_job())
    if fault == "killed":
        publish_until_killed(site, monkeypatch, written=1)
        OutboxMessage.objects.all().delete()  # as an earlier release left it
        server.drain()
    else:
        publish_site(site)
        server.drain()  # as SSM does, though the portal has a broker of its own
        Broker.objects.create(host="127.0.0.1", port=1, login_port=1, token="dummy")
        send_outbox()
    publish_site(site)
    with pytest.raises(Conflict, match="APEL may have part"):
        take_back(october())


@pytest.mark.parametrize("written", [0, 1, 2])
def test_the_next_run_writes_the_job_records_of_one_that_was_killed(
    site, server, monkeypatch, written
):
    choose(site, message_format="jobs-v0.4")
    load(one_job(id=1))
    publish_site(site)
    load(one_job(id=2))
    publish_until_killed(site, monkeypatch, written)
    publish_site(site)

    server.drain()
    assert server.jobs() == {"atlas": 2}


def test_job_records_that_a_killed_run_wrote_are_known_to_be_with_apel(site, monkeypatch):
    choose(site, message_format="jobs-v0.4")
    load(one_job(), benchmark="HEPSPEC=1")
    publish_until_killed(site, monkeypatch, written=1)
    load(benchmark="HEPSPEC=2")
    assert publish_site(site) == []
    assert "benchmark" in october().held.reason


def test_a_release_takes_out_what_a_killed_run_wrote(site, monkeypatch):
    choose(site, message_format="jobs-v0.4")
    load(one_job(), benchmark="HEPSPEC=1")
    publish_until_killed(site, monkeypatch, written=1)
    load(benchmark="HEPSPEC=2")
    publish_site(site)
    release(october())
    assert outbox_texts() == []


def test_a_run_that_is_killed_before_a_noted_message_appears_is_made_good(site, apel, monkeypatch):
    def killed(*_):
        raise Killed

    load(one_job())
    with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
        patch.setattr(Path, "hardlink_to", killed)
        publish_site(site)
    send_outbox()
    assert not overviews([site])[site].is_sent
    assert len(publish_site(site)) == 1
    apel.take_outbox()
    assert apel.totals(site.name, "2025-10")["NumberOfJobs"] == 1


@pytest.mark.parametrize(("room", "place"), [(0, "sent/.*"), (1, "sent/.*"), (2, "outgoing")])
def test_a_full_disk_is_named_and_leaves_no_part_of_a_message(
    site, server, monkeypatch, data_dir, room, place
):
    files = iter(range(room + 1))

    def full(descriptor):
        if next(files, room) == room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    load(one_job())
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(CommandError, match=f"apel/{place}: No space left on device"):
            run("accounting_publish")
    written = [path for path in (data_dir / "apel").rglob("*") if path.is_file()]
    assert [path.parent.parent.name for path in written] == ["sent"] * room
    run("accounting_publish")
    server.drain()
    assert server.jobs() == {"atlas": 1}


def test_runs_at_the_same_time_publish_each_month_once(transactional_db, site):
    def publish(_):
        try:
            publish_site(site)
        finally:
            connection.close()

    load(*some_jobs(200))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(publish, range(3)))
    assert Publication.objects.count() == 2
    assert len(outbox_texts()) == 4


def test_drafts_of_a_killed_writer_are_cleared_once_they_are_old(data_dir):
    outbox = Outbox()
    old, new = (data_dir / "apel" / "drafts" / name for name in ("old", "new"))
    old.touch()
    new.touch()
    os.utime(old, (0, 0))
    outbox.tidy()
    assert (old.exists(), new.exists(), outbox.names()) == (False, True, [])
