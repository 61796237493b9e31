"""Real `accounting_ingest` processes, side by side and killed, on a SQLite file of their own."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.accounting.ingest.helpers import some_jobs
from tests.sample_logs import write_logs

pytestmark = pytest.mark.system
MANAGE = [sys.executable, Path(__file__).parents[3] / "manage.py"]
JOBS = 30_000
# It commits its first delivery, and dies with the second written. A timed kill could come too late.
INGEST_AND_DIE = """
import os, signal
from django.core.management import call_command
from accounting.ingest import storing
from accounting.sources.files import stream

add, done = storing.Store.add, []

def add_and_die(*arguments, **options):
    done.append(add(*arguments, **options))
    if len(done) == 2:
        os.kill(os.getpid(), signal.SIGKILL)
    return done[-1]

storing.SECONDS_FOR_A_TRANSACTION, storing.Store.add, stream.READ_BYTES = 0, add_and_die, 2 << 20
call_command("accounting_ingest", "--site", "EXAMPLE-SITE", "logs/lsb.acct")
"""


def test_totals_are_exact_after_ingests_that_run_at_once_and_are_killed(tmp_path):
    environment = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
    environment |= {"PORTAL_DATA_DIR": str(tmp_path), "DJANGO_SETTINGS_MODULE": "portal.settings"}
    subprocess.run([*MANAGE, "migrate", "-v0"], env=environment, check=True)
    totals = write_logs(tmp_path / "logs", some_jobs(JOBS))

    def start(*arguments):
        command = [*MANAGE, "accounting_ingest", "--site", "EXAMPLE-SITE", *arguments]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)

    def query(sql):
        with closing(sqlite3.connect(tmp_path / "portal.sqlite3", timeout=60)) as database:
            return database.execute(sql).fetchone()

    for _ in range(2):
        (before,) = query("SELECT count(*) FROM accounting_job")
        victim = subprocess.run(
            [*MANAGE, "shell", "-v0", "--command", INGEST_AND_DIE],
            env=environment,
            cwd=tmp_path,
            stdout=subprocess.PIPE,  # which its workers hold until they end
            timeout=120,
        )
        assert (victim.returncode, victim.stdout) == (-signal.SIGKILL, b"")
        assert query("SELECT count(*) FROM accounting_job") > (before,)
    (stored,) = query("SELECT count(*) FROM accounting_job")
    # The third has a source of its own, as its format differs, and so reads side by side.
    runs = [start(tmp_path / "logs/lsb.acct"), start(tmp_path / "logs/lsb.acct")]
    runs.append(start("--format", "pbs", *tmp_path.glob("logs/blahp*")))
    added = sum(json.loads(run.communicate()[0])["added"] for run in runs)

    assert 0 < stored < JOBS == stored + added
    grid = [total for key, total in totals.items() if not key.endswith("local")]
    assert query(
        "SELECT sum(number_of_jobs), sum(wall_duration) FROM accounting_summary "
        "WHERE infrastructure = 'grid'"
    ) == (sum(total["jobs"] for total in grid), sum(total["wall"] for total in grid))
