"""Small snapshots, written as the files are."""

import io
import json
from pathlib import Path

from cloudsched.domain.survey import Survey, Timeouts
from cloudsched.snapshots.domain.snapshot_file import read_snapshot
from cloudsched.snapshots.importing import import_snapshot

NOW = 1_800_000_000
TIMEOUTS = Timeouts(error_delay=300, come_alive=7200, job_alive=1800, keep_alive=120)
CASES = sorted((Path(__file__).parent / "cases").iterdir())

SMALL = {"id": "1", "name": "small", "cores": 2, "ram": 4096, "disk": 20}
LARGE = {"id": "2", "name": "large", "cores": 8, "ram": 16384, "disk": 80}
SHARED = {"authurl": "http://127.0.0.1:18401/v3", "project": "grid"}


def cloud(name="north", **keys):
    return {"name": name, "flavors": [SMALL, LARGE], **keys}


def capped(name="north", **keys):
    """A cloud that may boot, with a ceiling that is far away."""
    return cloud(name, **{"cores_ctl": 10_000} | keys)


def group(name="atlas", *clouds, **keys):
    return {"name": name, "clouds": list(clouds), **keys}


def vms(count, state="running", flavor="small", **keys):
    return [{"id": f"{state}-{n}", "flavor": flavor, "state": state, **keys} for n in range(count)]


def file_of(*groups):
    return json.dumps({"now": NOW, "groups": groups}).encode()


def survey_of(*groups):
    return Survey.of(read_snapshot(file_of(*groups), "example.json", NOW), TIMEOUTS)


def assert_rows_match(rows, expected):
    """Compare the columns that a case names."""
    assert [{key: row[key] for key in want} for row, want in zip(rows, expected, strict=True)] == (
        expected
    )


def store(*groups):
    """Import these groups into the database."""
    return import_snapshot(io.BytesIO(file_of(*groups)), "example.json")
