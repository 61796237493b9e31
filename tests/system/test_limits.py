"""Input past each limit, sent to a portal whose every process has a cap on its memory."""

import gzip
import http.client
import json
from contextlib import closing

import pytest

from tests.processes import MANAGE, Portal, wait_until
from tests.system import examples

pytestmark = pytest.mark.system

MB = 1_000_000
CAP = 400 * MB
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def capped(tmp_path_factory, few_logs):
    command = ("prlimit", f"--data={CAP}", *MANAGE)
    with Portal(tmp_path_factory.mktemp("capped"), command=command).migrated() as portal:
        examples.set_up_site(portal, few_logs)
        (portal.data_dir / "keys" / "private.log").write_text("hunter2\n")
        yield portal.serving()
        assert "MemoryError" not in portal.log.read_text()


def test_the_cap_is_in_force(capped):
    assert "MemoryError" in capped.attempt("shell", "-c", f"bytearray({CAP})").stderr


@pytest.mark.parametrize(
    "path",
    [
        "/api/v1/sites/",
        "/api/v1/crr/import/",
        "/api/v1/cloud/import/",
        "/api/v1/accounting/log-sources/1/upload/",
        "/admin/login/",
    ],
)
def test_a_huge_body_is_refused_before_it_is_sent(capped, path):
    headers = {
        "Authorization": f"Bearer {capped.token}",
        "Cookie": f"csrftoken={'x' * 32}",
        "Content-Type": "multipart/form-data; boundary=x",
        "Content-Length": str(10_000 * MB),
    }
    with closing(http.client.HTTPConnection("127.0.0.1", capped.port, timeout=60)) as connection:
        connection.request("POST", path, headers=headers)
        assert connection.getresponse().status == 413


@pytest.mark.parametrize("path", ["sites/", "crr/import/", "cloud/import/"])
@pytest.mark.parametrize(
    "body",
    [
        pytest.param(lambda: b"[" * MB, id="deep lists"),
        pytest.param(lambda: b'{"groups":' * 10_000 + b"1" + b"}" * 10_000, id="deep objects"),
        pytest.param(lambda: b"[" + b"{}," * MB + b"{}]", id="a million objects"),
        pytest.param(lambda: b'{"groups": ' + b"9" * MB + b"}", id="a long number"),
    ],
)
def test_json_that_is_small_to_send_and_large_to_hold_is_refused(capped, path, body):
    refusal = capped.api("POST", path, data=body(), headers=JSON, status=400)
    assert len(json.dumps(refusal)) < 10_000


@pytest.mark.parametrize("command", ["crr_import", "crr_validate", "cloud_import", "restore"])
def test_a_command_refuses_a_file_larger_than_its_memory(capped, tmp_path, command):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(10 * CAP)
    result = capped.attempt(command, file.name)
    assert result.returncode == 1
    assert "huge.json" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("line_end", [b"", b"\n"])
def test_a_compressed_log_that_expands_without_end_is_refused(capped, tmp_path, few_logs, line_end):
    with (few_logs.folder / "lsb.acct").open("rb") as log:
        first_record = log.readline()
    bomb = tmp_path / "lsb.acct.gz"
    bomb.write_bytes(gzip.compress(first_record) + gzip.compress(b"x" * MB + line_end) * 10_000)
    result = capped.attempt("accounting_ingest", bomb)
    assert "lsb.acct.gz" in result.stderr
    assert "expands" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_page_is_never_larger_than_the_limit(capped, few_logs):
    examples.ingest(capped, few_logs)
    assert len(capped.api("GET", "accounting/jobs/?page_size=1000")["results"]) == 1000
    capped.api("GET", "accounting/jobs/?page_size=1001", status=400)


def test_no_source_or_url_reaches_a_file_outside_the_allowed_folders(capped, few_logs):
    private = capped.data_dir / "keys" / "private.log"
    capped.api("POST", "crr/import/", params={"url": private.as_uri()}, status=400)
    source = {"site": 1, "name": "outside"}
    for paths in (private, f"{few_logs.folder}/../../{private}"):
        body = {**source, "paths": str(paths)}
        capped.api("POST", "accounting/log-sources/", json=body, status=400)

    allowed = capped.data_dir / "logs"
    allowed.mkdir(exist_ok=True)
    (allowed / "lsb.acct").symlink_to(private)
    made = capped.api("POST", "accounting/log-sources/", json={**source, "paths": str(allowed)})
    run = capped.api("POST", f"accounting/log-sources/{made['id']}/read/")
    wait_until(lambda: capped.api("GET", f"task-runs/{run['id']}/")["finished_at"])
    shown = [capped.api("GET", path) for path in ("task-runs/", "accounting/rejected-records/")]
    assert "hunter2" not in json.dumps(shown)
    assert capped.api("GET", f"accounting/log-files/?source={made['id']}")["results"] == []
