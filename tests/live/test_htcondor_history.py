"""A real pool runs jobs of many kinds, and the portal reads what the pool itself has written."""

import pytest
from django.core.management import CommandError

from tests.accounting.ingest.helpers import all_job_records, ingest
from tests.accounting.publishing.test_group_map import GROUP_MAP, JOBS
from tests.live.conftest import AS_USER, started_pool
from tests.processes import wait_until

pytestmark = [pytest.mark.live, pytest.mark.django_db]

SETTINGS = """
# Usage is sampled, and by default too seldom for jobs that are this short.
USE_PROCD = true
PROCD_MAX_SNAPSHOT_INTERVAL = 1
STARTER_INITIAL_UPDATE_INTERVAL = 1
STARTER_UPDATE_INTERVAL = 1
NUM_CPUS = 16
NUM_SLOTS_TYPE_1 = 8
SLOT_TYPE_1 = cpus=2
SLOT_TYPE_1_PARTITIONABLE = false
DedicatedScheduler = "DedicatedScheduler@pool.example.org"
STARTD_ATTRS = $(STARTD_ATTRS) DedicatedScheduler
UNUSED_CLAIM_TIMEOUT = 3
# DAGMan would otherwise refuse to keep its log in /tmp.
DAGMAN_USE_STRICT = 0
STARTD_HISTORY = $(LOCAL_DIR)/startd_history
JOB_EPOCH_HISTORY = $(SPOOL)/epoch_history
TOOL_CLASSAD_USER_MAP_NAMES = ApelAGMap
CLASSAD_USER_MAPFILE_ApelAGMap = $(LOCAL_DIR)/group.map
"""
# It uses over 3 seconds of CPU time, however busy the machine is.
BURN = "#!/usr/bin/perl\n1 while (times)[0] + (times)[1] < 3.5;\n"
WORK = {
    "vanilla": "request_cpus = 2\nexecutable = burn",
    "rerun": "executable = burn\non_exit_remove = NumJobStarts > 1",
    "parallel": "universe = parallel\nexecutable = burn\nmachine_count = 3\nrequest_cpus = 2\n"
    '+ParallelShutdownPolicy = "WAIT_FOR_ALL"',
    "held": "arguments = 15",
    "vacated": "arguments = 15",
    "removed": "arguments = 600",
}
NO_WORK = {
    "local": "universe = local\narguments = 1",
    "idle": "requirements = false",
    "kept": "arguments = 1\nleave_in_queue = true",
    "running": "arguments = 600",
}


def named(name):
    return "-constraint", f'JobBatchName == "{name}"'


@pytest.fixture(scope="module")
def pool():
    """A pool of its own, as the parallel universe needs dedicated slots."""
    with started_pool(SETTINGS) as pool:

        def wait_for(name, status):
            wait_until(lambda: pool.run("condor_q", *named(name), "-af", "JobStatus") == status)

        folder = pool.config.parent
        (folder / "group.map").write_text(GROUP_MAP)
        (folder / "burn").write_text(BURN)
        (folder / "burn").chmod(0o755)
        (folder / "node.sub").write_text("executable = /bin/sleep\narguments = 1\nqueue\n")
        (folder / "one.dag").write_text("JOB only node.sub\n")
        for name, lines in (WORK | NO_WORK).items():
            lines = lines.replace("burn", f"{pool.folder}/burn")
            pool.submit(f"batch_name = {name}\n{lines}\nqueue")
        pool.run(
            *AS_USER, "sh", "-c", f"cd {pool.folder} && condor_submit_dag -batch-name dag one.dag"
        )
        for name, command in (("held", "hold"), ("vacated", "vacate_job"), ("removed", "rm")):
            started = f'JobBatchName == "{name}" && JobStatus == 2 && time() - JobStartDate > 2'
            wait_until(lambda: pool.run("condor_q", "-constraint", started, "-af", "ProcId"))  # noqa: B023
            pool.run(f"condor_{command}", *named(name))
        wait_for("held", "5\n")
        pool.run("condor_release", *named("held"))
        pool.run("condor_rm", *named("idle"))
        for name in (*WORK, "dag", "local", "idle"):
            wait_for(name, "")
        wait_for("kept", "4\n")
        yield pool


def read(path):
    return ingest("--benchmark", "HEPscore23=10", "--format", "htcondor", path)


def saved(tmp_path, text):
    (tmp_path / "dump").write_text(text)
    return tmp_path / "dump"


def test_the_spool_folder_gives_each_job_that_used_a_worker_once(pool, tmp_path):
    counts = read(pool.config.parent / "spool")

    columns = ("GlobalJobId", "JobBatchName", "EnteredCurrentStatus", "int(RemoteWallClockTime)")
    said = pool.run("condor_history", "-constraint", "JobUniverse != 7", "-af", *columns)
    ads = {job_id: rest for job_id, *rest in map(str.split, said.splitlines())}
    jobs = {ads[job.local_job_id][0]: job for job in all_job_records()}
    assert (counts["added"], counts["rejected"], set(jobs)) == (7, 0, {*WORK, "dag"})
    for job in jobs.values():
        assert [job.end_time, job.wall_duration] == list(map(int, ads[job.local_job_id][1:]))
    assert {name: job.processors for name, job in jobs.items() if job.processors > 1} == {
        "vanilla": 2,
        "parallel": 6,
    }

    def cpu(name, kind=""):
        total = f"round({kind}RemoteUserCpu + {kind}RemoteSysCpu)"
        return int(pool.run("condor_history", *named(name), "-af", total))

    assert jobs["rerun"].cpu_duration == cpu("rerun", "Cumulative") > cpu("rerun") > 0
    for name in ("vanilla", "parallel"):
        assert jobs[name].cpu_duration == cpu(name) > 0

    for command in ("condor_history", "condor_q"):
        counts = read(saved(tmp_path, pool.run(command, "-long")))
        assert (counts["added"], counts["rejected"]) == (0, 0)
        assert counts["read"]


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("cat startd_history", "a startd's history"),
        ("condor_history -file startd_history -long", "a startd's history"),
        ("cat spool/job_queue.log", "the state of a daemon"),
        ("cat SchedLog", "the log of an HTCondor daemon"),
        ("condor_history -json", "JSON"),
        ("condor_history -jsonl", "JSON"),
        ("condor_history -xml", "XML"),
        ("condor_history -af GlobalJobId Owner", "a list of values"),
        ("condor_history", "the table"),
        ("condor_q", "the table"),
        ("condor_q -long:new", "a list of ads in brackets"),
    ],
)
def test_other_output_is_refused_by_its_name(pool, tmp_path, command, kind):
    output = pool.run("sh", "-c", f"cd {pool.folder} && {command}")
    with pytest.raises(CommandError, match=f"This is {kind}"):
        read(saved(tmp_path, output))


@pytest.mark.parametrize(("owner", "issuer", "subject", "fqan"), JOBS)
def test_htcondor_reads_the_group_map_as_the_portal_does(pool, owner, issuer, subject, fqan):
    owners, tokens = (f'userMap("ApelAGMap", "{key}")' for key in (owner, f"{issuer},{subject}"))
    said = pool.run("condor_q", *named("running"), "-af", f'{owners} ?: {tokens} ?: "/"')
    assert said.strip().lstrip("/") == fqan.lstrip("/")
