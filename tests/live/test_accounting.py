"""Real jobs of Slurm, ARC and HTCondor go through the shipper into a served portal.

The portal's totals must equal what those programs say themselves. See docs/contributing.md.
"""

import json
import os
import time
from pathlib import Path

import pytest

from accounting.sources.shipper.script import SACCT_DELAY
from tests.live.grid_host import (
    ARC_FOLDER,
    CONFINED,
    arc_says,
    run,
    sacct,
    submit_to_arc,
    wait_for_arc,
)
from tests.processes import wait_until

pytestmark = pytest.mark.live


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
