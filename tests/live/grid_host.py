"""Runs Slurm's and ARC's programs on the made-up host of grid/isolated.sh."""

import csv
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from tests.processes import wait_until

GRID = Path(__file__).parent / "grid"
ARC_FOLDER = Path("/var/spool/arc/jobstatus/accounting")
# Not in UTC, so that a time which is logged with no zone cannot be right by chance.
ENVIRONMENT = {"TZ": "Asia/Tokyo", "HOME": "/run/client", "X509_USER_PROXY": "/run/client/proxy"}
BURN = "timeout 3 sha256sum /dev/zero"
SACCT = "sacct -a -D -X -P -S now-1day --format=JobID,User,Start,End,ElapsedRaw,NCPUS,State"
# As the service file has it: every file is read-only, and root may do no more than read them.
CONFINED = [
    *("unshare", "--mount", "sh", "-c"),
    'mount -o remount,bind,ro /var/spool && exec setpriv --bounding-set=-all,+dac_read_search "$@"',
    "confined",
]


def run(*command, **environment):
    environment = os.environ | ENVIRONMENT | environment
    options = {"cwd": "/run", "env": environment, "text": True, "stdout": subprocess.PIPE}
    return subprocess.run(command, check=True, **options).stdout


def start(script):
    """The daemons keep their output open, so it goes to a file. They end with the made-up host."""
    log = Path("/var/log", script).with_suffix(".log")
    with log.open("w") as output:
        options = {"env": os.environ | ENVIRONMENT, "stdout": output, "stderr": output}
        started = subprocess.run(["sh", GRID / script], timeout=600, **options)
    assert started.returncode == 0, log.read_text()


def sacct():
    lines = run(*SACCT.split(), SLURM_TIME_FORMAT="%s").splitlines()
    return list(csv.DictReader(lines, delimiter="|"))


def arc_says(query):
    with closing(sqlite3.connect(ARC_FOLDER / "accounting.db", timeout=60)) as database:
        return database.execute(query).fetchall()


def submit_to_arc(command, more=""):
    job = f'&(executable="/bin/sh")(arguments="-c" "{command}")(queue="grid"){more}'
    run(
        "arcsub", "-C", "https://ce.example.org:8443/arex", "-T", "arcrest", "-Q", "NONE", "-e", job
    )


def wait_for_arc(jobs):
    finished = "SELECT count(*) FROM JobEvents WHERE EventKey = 'FINISHED'"
    wait_until(lambda: arc_says(finished) == [(jobs,)])
    ids = {job_id for (job_id,) in arc_says("SELECT LocalJobID FROM AAR")}
    wait_until(lambda: ids <= {job["JobID"] for job in sacct() if job["End"].isdigit()})
