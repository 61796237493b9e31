"""What to enter for each kind of source, as its form tells it."""

from typing import NamedTuple


class Guide(NamedTuple):
    choice: str
    advice: str
    paths: tuple[str, ...]  # where its own host usually has the logs


CE_LOGS = "Add the CE's accounting log too, or every job counts as local."
ARC_FOLDER = "/var/spool/arc/jobstatus/accounting"

GUIDES = {
    "htcondor": Guide(
        "HTCondor-CE, or HTCondor",
        "Give the history of the batch system's schedd with its rotated files "
        "(condor_config_val HISTORY), or its PER_JOB_HISTORY_DIR. No CE log or script is needed.",
        ("/var/lib/condor/spool/history*",),
    ),
    "arc": Guide(
        "ARC",
        "Give the folder of A-REX's accounting database. It has all the jobs that came through the "
        "CE. Do not read the batch system's log as well, or they are counted twice.",
        (ARC_FOLDER,),
    ),
    "arc-ce": Guide(
        "ARC, for CE records only",
        "Give the folder of A-REX's accounting database, and add a second source for the batch "
        "system. The jobs then come from there, local ones too, and ARC tells whose they are.",
        (ARC_FOLDER,),
    ),
    "slurm": Guide(
        "Slurm",
        "A shipper runs sacct for you. Or give files of sacct's output, and the time zone that "
        "it ran in. For grid jobs, add the CE as a source too.",
        ("sacct",),
    ),
    "lsf": Guide(
        "LSF",
        f"Give lsb.acct with its rotated files. {CE_LOGS}",
        ("/usr/share/lsf/work/*/logdir/lsb.acct*",),
    ),
    "pbs": Guide(
        "PBS or Torque",
        f"Give the server's accounting folder. {CE_LOGS}",
        ("/var/spool/pbs/server_priv/accounting",),
    ),
    "sge": Guide(
        "Grid Engine",
        f"Give the cell's accounting file with its rotated files. {CE_LOGS}",
        ("/opt/sge/default/common/accounting*",),
    ),
    "records": Guide(
        "Job records as JSON lines",
        "Give files with one JSON object a line, each with at least LocalJobId, EndTime and "
        "WallDuration. This is the way in for Kubernetes and anything else.",
        ("/var/log/job-records",),
    ),
}
