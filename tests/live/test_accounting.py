"""Real jobs of Slurm, ARC and HTCondor go through the shipper into a served portal.

The portal's totals must equal what those programs say themselves. See docs/contributing.md.
"""

import csv
import json
import os
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from accounting.sources.shipper.script import SACCT_DELAY
from tests.processes import Portal, wait_until
from tests.shipping import Host, TlsProxy

pytestmark = pytest.mark.live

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


@pytest.fixture(scope="module")
def grid():
    """Slurm behind ARC, which have run local jobs of several kinds and three grid jobs."""
    if not os.environ.get("LIVE_GRID_HOST"):
        pytest.skip("Run it under tests/live/grid/isolated.sh")
    start("start_slurm.sh")
    for options in (["--gres=gpu:1"], ["--array=1-3"], ["--ntasks=4"], ["--job-name=a|b"]):
        run("sbatch", "--output=/dev/null", *options, "--wrap", BURN)
    run("scancel", run("sbatch", "--parsable", "--hold", "--wrap", "true").strip())
    start("start_arc.sh")
    wait_until(lambda: ":8443" in run("ss", "-ltn"))
    submit_to_arc(f"{BURN}; true")
    submit_to_arc("sleep 2", "(count=2)")
    submit_to_arc("sleep 1; exit 3")
    wait_for_arc(3)
    wait_until(lambda: all(job["End"].isdigit() for job in sacct()))


@pytest.fixture(scope="module")
def connect(tmp_path_factory):
    folder = tmp_path_factory.mktemp("portal")
    portal = Portal(folder, PORTAL_PROXY_COUNT="1")
    with portal.serving("web"), TlsProxy(portal, folder) as proxy:
        yield lambda site, log_format, *paths: Host(portal, proxy, folder, log_format, paths, site)


def ship(host, **options):
    result = host.ship(**options)
    assert result.returncode == 0, result.stderr
    counts = json.loads(result.stdout)
    assert counts["rejected"] == 0
    return counts["added"]


def exported(host, *fields):
    command = ["accounting_export", "jobs", "--site", host.site, "--format", "json"]
    return sorted(tuple(job[f] for f in fields) for job in json.loads(host.portal.run(*command)))


def test_slurms_jobs_are_those_of_sacct_and_arc_tells_which_are_grid_jobs(grid, connect):
    slurm = connect("SLURM", "slurm", "sacct")
    time.sleep(SACCT_DELAY + 1)
    ship(slurm, prefix=CONFINED, sacct_days=1)
    ship(connect("SLURM", "arc-ce", ARC_FOLDER), prefix=CONFINED)
    assert ship(slurm) == 0

    ran = [job for job in sacct() if not job["State"].startswith("CANCELLED")]
    assert len(ran) >= 9
    fields = ("LocalJobId", "StartTime", "EndTime", "WallDuration", "Processors")
    assert exported(slurm, *fields, "InfrastructureType") == sorted(
        (
            job["JobID"],
            *(int(job[name]) for name in ("Start", "End", "ElapsedRaw", "NCPUS")),
            "grid" if job["User"] == "daemon" else "local",
        )
        for job in ran
    )
    seconds = "sacct -a -n -P -S now-1day --format=JobID,TotalCPU"
    clocks = dict(line.split("|") for line in run(*seconds.split()).splitlines())
    cpu = sum(round(float(clocks[job["JobID"]].rpartition(":")[2])) for job in ran)
    assert sum(figure for (figure,) in exported(slurm, "CpuDuration")) == cpu > 0
    assert slurm.portal.sql("SELECT sum(gpus) FROM accounting_job") == 1


def test_arcs_jobs_are_those_of_its_database_and_start_when_slurm_says(grid, connect, tmp_path):
    arc = connect("ARC", "arc", ARC_FOLDER)
    assert ship(arc, prefix=CONFINED) == 3
    arc_says("PRAGMA journal_mode = WAL")  # as arcctl does, whenever it is first used
    submit_to_arc("true")
    wait_for_arc(4)
    assert ship(arc, prefix=CONFINED) == 1

    fields = ("LocalJobId", "EndTime", "WallDuration", "CpuDuration", "Processors")
    columns = "LocalJobID, EndTime, UsedWalltime, UsedCPUUserTime + UsedCPUKernelTime, CPUCount"
    assert exported(arc, *fields) == sorted(arc_says(f"SELECT {columns} FROM AAR"))
    starts = {job["JobID"]: job["Start"] for job in sacct()}
    assert all(starts[job] == str(time) for job, time in exported(arc, "LocalJobId", "StartTime"))
    assert set(exported(arc, "SubmitHost")) == {("arcrest:https://ce.example.org:8443/arex",)}

    # Slurm's own records then take their place, and a dump in local time adds nothing.
    time.sleep(SACCT_DELAY + 1)
    ship(connect("ARC", "slurm", "sacct"), sacct_days=1)
    (tmp_path / "dump").write_text(run("sacct", "-a", "-D", "-P", "-S", "now-1day", "-o", "ALL"))
    arc.portal.run("accounting_ingest", "--site", "ARC", "--format", "slurm", tmp_path / "dump")
    assert exported(arc, "LocalJobId", "EndTime", "InfrastructureType") == sorted(
        (job["JobID"], int(job["End"]), "grid" if job["User"] == "daemon" else "local")
        for job in sacct()
        if not job["State"].startswith("CANCELLED")
    )
    findings = arc.portal.run("findings", "--site", "ARC", "--format", "json")
    assert "Asia/Tokyo fits" in findings
    assert "counted twice" not in findings


def test_the_pasted_lines_install_a_shipper_that_runs(grid, connect, tmp_path):
    """No systemd runs here, so its checker reads the units, and the test runs their command."""
    host = connect("PASTED", "arc", ARC_FOLDER)
    name = run("openssl", "x509", "-noout", "-hash", "-in", host.proxy.certificate).strip()
    Path(f"/etc/grid-security/certificates/{name}.0").symlink_to(host.proxy.certificate)
    (tmp_path / "systemctl").symlink_to("/bin/true")
    unit = f"site-portal-shipper@source-{host.source}"
    lines = host.lines.replace("/etc/site-portal-shipper", "/run/settings")  # to leave no trace
    script = f"""
        mount -t tmpfs none /usr/local/bin\n{lines}
        systemd-analyze verify {unit}.timer {unit}.service
        /usr/local/bin/site-portal-shipper /run/settings/source-{host.source}.json
    """
    said = run("unshare", "--mount", "sh", "-ec", script, PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert json.loads(said)["added"] >= 3


def test_htcondors_jobs_are_those_of_condor_history(pool, connect):
    folder = pool.config.parent
    pool.run("install", "-d", "-o", "condor", pool.folder / "per-job")
    pool.configure(f"PER_JOB_HISTORY_DIR = {pool.folder}/per-job")
    pool.submit("arguments = 2\nqueue 2\nrequest_cpus = 2\nqueue")
    wait_until(lambda: len(list(folder.glob("per-job/history.*"))) == 3)

    attributes = ("EnteredCurrentStatus", "int(RemoteWallClockTime)", "RequestCpus")
    cpu = "round(RemoteUserCpu + RemoteSysCpu)"
    ran = ("-constraint", "JobStartDate > 0")
    said = pool.run("condor_history", *ran, "-af", "GlobalJobId", *attributes, cpu)
    jobs = sorted((job, *map(int, rest)) for job, *rest in map(str.split, said.splitlines()))
    fields = ("LocalJobId", "EndTime", "WallDuration", "Processors", "CpuDuration")

    history = connect("HISTORY", "htcondor", f"{folder}/spool/history*")
    assert (ship(history), ship(history)) == (len(jobs), 0)
    assert exported(history, *fields) == jobs
    per_job = connect("PER-JOB", "htcondor", folder / "per-job")
    assert ship(per_job) == 3
    assert set(exported(per_job, *fields)) <= set(jobs)
