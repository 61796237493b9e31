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
