import errno
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from crr.models import Publication, Resource, Revision, Share
from crr.services import public_files, publishing
from portal.core.actor import Channel, acting
from portal.core.background import tasks
from portal.core.errors import Conflict
from portal.core.models import Site
from tests.crr.files import CONDOR, GPU

pytestmark = pytest.mark.postgresql

EDITS = {
    "resource saved": lambda r: r.store(os="EL10"),
    "resource withdrawn": lambda r: r.store(is_draft=True),
    "resource deleted": lambda r: r.delete(),
    "resources deleted in bulk": lambda r: Resource.objects.all().delete(),
    "resource moved away": lambda r: r.store(site=Site.objects.create(name="OTHER")),
    "share added": lambda r: r.shares.create(name="new"),
    "shares deleted in bulk": lambda r: Share.objects.filter(name="long").delete(),
    "access point saved": lambda r: r.access_points.first().store(version="7"),
    "access point deleted": lambda r: r.access_points.first().delete(),
}


@pytest.mark.parametrize("edit", EDITS)
def test_every_kind_of_edit_is_published_and_makes_older_copies_stale(edit, resource, downloaded):
    EDITS[edit](Resource.objects.get(pk=resource.pk))
    downloaded()
    assert Revision.objects.filter(site=resource.site).count() == 2
    with pytest.raises(Conflict):
        resource.save()


def test_only_a_document_that_differs_is_a_revision_and_it_names_all_authors(resource, make_user):
    publishing.publish(resource.site)
    for system, channel in (("EL8", Channel.ADMIN), ("EL10", Channel.API)):
        user = make_user("CRR editor")
        with acting(channel, lambda user=user: user):
            resource.store(os=system)
    revision = publishing.publish(resource.site)
    assert (revision.number, revision.authors) == (2, "operator1 (admin), operator2 (api)")
    assert list(map(str, revision.changes())) == [
        f'changed resource {CONDOR}, os: "AlmaLinux9.4" -> "EL10"'
    ]


def test_the_hourly_task_moves_the_publication_time(resource, downloaded, monkeypatch):
    task, later = tasks()["crr.publish"], timezone.now() + timedelta(hours=1)
    assert (task.every, task.queue) == (timedelta(hours=1), "publish")
    monkeypatch.setattr(timezone, "now", lambda: later)
    task.function(resource.site)
    assert downloaded()[GPU]["publication_time"] == int(later.timestamp())


def files(data_dir):
    return {path.name for path in (data_dir / "public").rglob("*") if not path.is_dir()}


def test_a_renamed_or_deleted_site_leaves_no_file(resource, data_dir, run_tasks):
    site = resource.site
    site.name = "RENAMED"
    site.save()
    run_tasks()
    assert files(data_dir) == {"RENAMED.json", "RENAMED.json.gz", "crr.json", "crr.json.gz"}
    site.delete()
    run_tasks()
    assert files(data_dir) == set()


def test_published_files_can_be_read_by_a_web_server_whatever_the_umask(site, data_dir):
    umask = os.umask(0o077)
    try:
        publishing.publish(site)
    finally:
        os.umask(umask)
    assert all(path.stat().st_mode & 0o004 for path in data_dir.glob("public/**/*"))


def test_a_full_disk_keeps_the_old_document_and_it_catches_up_later(
    resource, downloaded, run_tasks, monkeypatch, data_dir
):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = downloaded(), files(data_dir)
    resource.store(os="EL10")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        (run,) = run_tasks()
    assert "No space left on device" in run.result
    assert (downloaded(), files(data_dir)) == before
    catch_up = tasks()["crr.catch_up"]
    catch_up.request(catch_up.scheduled_subjects().get())
    assert downloaded()[CONDOR]["os"] == "EL10"
    assert not catch_up.scheduled_subjects()


@pytest.mark.parametrize(
    ("published_ago", "waiting_for", "problem"),
    [
        (60, None, ""),
        (60, 1, ""),
        (60, 45, "A change has waited"),
        (3 * 3600, None, "It was last published"),
        (None, None, "It has never been published"),
    ],
)
def test_freshness_allows_for_the_moment_that_publishing_takes(
    site, published_ago, waiting_for, problem
):
    def ago(seconds):
        return seconds and timezone.now() - timedelta(seconds=seconds)

    Publication.objects.update(published_at=ago(published_ago), unpublished_since=ago(waiting_for))
    (state,) = publishing.freshness(Site.objects.all())
    assert state.problem.startswith(problem) if problem else not state.problem


@pytest.mark.django_db(transaction=True)
def test_a_slow_publisher_cannot_write_over_a_newer_document(monkeypatch):
    site = Site.objects.create(name="EXAMPLE-SITE")
    resource = Resource.objects.create(site=site, name="farm", os="old")
    is_writing, overtaken, write = threading.Event(), threading.Event(), public_files.write

    def write_slowly(*arguments):
        if not is_writing.is_set():
            is_writing.set()
            overtaken.wait(0.5)
        write(*arguments)

    def publish():
        publishing.publish(site)
        connection.close()

    monkeypatch.setattr(public_files, "write", write_slowly)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(publish)
        is_writing.wait(5)
        resource.store(os="new")
        publishing.publish(site)
        overtaken.set()
        slow.result()
    document = json.loads(public_files.path_of(site.name, "1.2").read_bytes())
    assert document["computingresources"]["farm"]["os"] == "new"
