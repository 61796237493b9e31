"""State that earlier releases kept in strings and file names is carried on with."""

import gzip
from importlib import import_module
from zipfile import ZipFile

import pytest
from django.apps import apps

from accounting.corrections import moving
from accounting.corrections.forgetting import forget_jobs
from accounting.corrections.thawing import thaw
from accounting.ingest.runs import read_source
from accounting.ingest.shipments import receive_log, receive_records
from accounting.models import Account, Job, LogFile, LogSource, Month, Upload
from accounting.sources.files import uploads
from accounting.sources.files.rewinding import rewind
from accounting.sources.shipper.pieces import LogPiece, RecordsPiece
from portal.console.demo.sample_arc import write_database
from portal.console.demo.sample_formats import history_ad
from portal.core.backup import files
from portal.core.backup.signals import restored
from portal.core.files import data_folder
from tests.accounting.corrections.helpers import Killed, add_source, command, epoch, kill_at, sacct
from tests.accounting.ingest.helpers import one_job

pytestmark = pytest.mark.postgresql

migration = import_module("accounting.migrations.0007_fill_in_state_columns")

END = "2025-10-09T12:00:00"
TOKEN = "0123456789abcdef"


def migrate():
    for operation in migration.Migration.operations:
        operation.code(apps, None)


def ends():
    return dict(Job.objects.values_list("job_id", "end_time"))


def cores():
    return dict(Job.objects.values_list("job_id", "processors"))


@pytest.fixture
def farm(site):
    """A source read as UTC, whose first job would enter a frozen month in Zurich's time."""
    source, folder = add_source(site, "farm", format="slurm")
    (folder / "a").write_text(sacct(1, "2025-10-01T01:00:00") + sacct(2, END) + sacct(3, END))
    read_source(source)
    Month.objects.create(site=site, month="2025-09-01", frozen=True)
    return source


def test_a_zone_move_that_was_stopped_half_way_is_finished(farm, monkeypatch):
    monkeypatch.setattr(moving, "ROWS_AT_ONCE", 1)
    LogSource.objects.update(time_zone="Europe/Zurich")
    with pytest.raises(Killed):
        read_source(farm, kill_at(2))
    kept = Account.objects.exclude(missed_time_zone="")
    assert kept.update(time_zone="UTC>Europe/Zurich", missed_time_zone="") == 1
    assert (ends()["2"], ends()["3"]) == (epoch(END) - 7200, epoch(END))

    migrate()

    assert list(moving.unsettled_sources()) == [farm]
    read_source(farm)
    moved = dict.fromkeys("23", epoch(END) - 7200)
    assert ends() == moved | {"1": epoch("2025-10-01T01:00")}
    assert not moving.unsettled_sources()
    thaw(Month.objects.get(frozen=True))
    read_source(farm)
    assert ends() == moved | {"1": epoch("2025-09-30T23:00")}


def test_a_saved_copy_of_jobs_that_could_not_move_is_read_back(site, farm):
    command("accounting_ingest", "--source", "farm", "--time-zone", "Europe/Zurich")
    before, copy = ends(), forget_jobs(site, LogSource.objects.get()).copy
    saved = gzip.decompress(copy.read_bytes())
    assert b'"UTC"' in saved
    copy.write_bytes(gzip.compress(saved.replace(b'"UTC"', b'"UTC>Europe/Zurich"')))

    command("accounting_ingest", "--source", "farm", copy)

    assert ends() == before
    zones = set(Account.objects.values_list("time_zone", "missed_time_zone"))
    assert zones == {("Europe/Zurich", ""), ("UTC", "Europe/Zurich")}


@pytest.mark.parametrize("is_rewound", [False, True])
def test_each_log_gets_the_kind_that_reading_gives_it(site, farm, is_rewound):
    arc, folder = add_source(site, "arc", format="arc")
    write_database(folder / "accounting_v2.db", [one_job(id=4)])
    condor, folder = add_source(site, "condor", format="htcondor")
    (folder / "history.5.0").write_text(history_ad(one_job(id=5)))
    farm.uploads.create(name="b", file_name="b", is_confirmed=True).path.write_text(sacct(6, END))
    for source in (arc, condor, farm):
        read_source(source)
    shipper, log = farm.shippers.create(host="batch"), sacct(7, END).encode()
    receive_log(shipper, LogPiece("/log", log + log, len(log), 0, is_last=True, stamp=""))
    receive_records(shipper, RecordsPiece("sacct", log, {}, {"until": 1}, is_last=True))
    kinds = dict(LogFile.objects.values_list("pk", "kind"))
    assert sorted(kinds.values()) == sorted(LogFile.Kind)
    if is_rewound:
        rewind(LogFile.objects.all())
    LogFile.objects.update(kind=LogFile.Kind.FILE)

    migrate()

    assert dict(LogFile.objects.values_list("pk", "kind")) == kinds


def old_uploads(source):
    return {
        f"{source.pk}-1000.{TOKEN}-first-release.log": sacct(4, END),
        f"{source.pk}-2000.{TOKEN}.000-waiting.replace": sacct(2, END, cores=2) + sacct(5, END),
        f"{source.pk}-3000.{TOKEN}.001.replace-corrected": sacct(3, END, cores=8),
        f"{source.pk + 1}-4000.{TOKEN}.000-of-a-deleted-source": sacct(6, END),
    }


def test_uploads_in_each_state_are_taken_over(farm):
    unconfirmed = {f".{farm.pk}-{TOKEN}.000-previewed": sacct(7, END), ".draft.part": "cut"}
    for name, text in (old_uploads(farm) | unconfirmed).items():
        (data_folder("uploads") / name).write_text(text)

    migrate()

    read_source(farm)
    assert cores() == dict.fromkeys("1245", 1) | {"3": 8}
    assert farm.files.filter(path="upload/first-release.log").exists()
    uploads.confirm(farm, TOKEN)
    assert read_source(farm).counts.added == 1
    assert ("7" in cores(), Upload.objects.count()) == (True, 0)


def test_the_uploads_of_an_old_backup_are_taken_over_and_no_others(farm, tmp_path):
    (data_folder("uploads") / f"{farm.pk}-9000.{TOKEN}.000-later").write_text(sacct(9, END))
    with ZipFile(tmp_path / "backup.zip", "w") as archive:
        for name, text in old_uploads(farm).items():
            archive.writestr(f"files/uploads/{name}", text)
        with files.unpacked(archive) as unpacked:  # in the order of a restore
            migrate()
            files.put_in_place(unpacked)
            restored.send(None, made_at="2025-10-10", former_data_dir=None)

    assert [each.name for each in Upload.objects.all()] == [
        "first-release.log",
        "waiting.replace",
        "corrected",
    ]
    read_source(farm)
    assert cores() == dict.fromkeys("1245", 1) | {"3": 8}
