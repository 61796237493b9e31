"""HTCondor's per-job history files."""

from tests.accounting.ingest.helpers import OCTOBER

AD = """Owner = "atlas001"
GlobalJobId = "ce.example.org#{number}.0#{queued}"
QDate = {queued}
JobStartDate = {started}
EnteredCurrentStatus = {ended}
JobStatus = 4
RemoteWallClockTime = 100.0
RemoteUserCpu = 90.0
RemoteSysCpu = 1.0
RequestCpus = 1
"""


def write_job_files(folder, numbers):
    folder.mkdir(exist_ok=True)
    for number in numbers:
        ad = AD.format(number=number, queued=OCTOBER, started=OCTOBER + 5, ended=OCTOBER + 105)
        (folder / f"history.{number}.0").write_text(ad)


def write_spool(folder):
    """Write a schedd's spool, whose history and its rotation have a job each."""
    times = {"queued": OCTOBER, "started": OCTOBER + 5, "ended": OCTOBER + 105}
    contents = {
        "history": AD.format(number=1, **times) + "***\n",
        "history.20261001T120000": AD.format(number=2, **times) + "***\n",
        "spool_version": "current spool version 1\n",
        "job_queue.log": "107 2 CreationTimestamp 1789378200\n",
        "Accountantnew.log": "107 1 CreationTimestamp 1789378200\n",
        "schedd_daemon_history": 'MyType = "Scheduler"\n***\n',
        "3/0/cluster3.proc0.subproc0/history": AD.format(number=3, **times) + "***\n",
    }
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
