"""The formats that a log source can have. A new one needs its reader, and an entry here."""

from typing import NamedTuple


class LogFormat(NamedTuple):
    title: str
    advice: str  # on what to enter in the source's form
    paths: tuple[str, ...]  # where its own host usually has the logs
    reader: str = ""  # as MODULE:CLASS in `sources.readers`. A database has none.
    long_title: str = ""  # for the form, where the title alone would not guide the choice


CE_LOGS = "Add the CE's accounting log too, or every job counts as local."
ARC_FOLDER = "/var/spool/arc/jobstatus/accounting"

LOG_FORMATS = {
    "htcondor": LogFormat(
        "HTCondor",
        "Give the history of the batch system's schedd with its rotated files "
        "(condor_config_val HISTORY). No CE log or script is needed.",
        ("/var/lib/condor/spool/history*",),
        reader="htcondor:HTCondorReader",
        long_title="HTCondor-CE, or HTCondor",
    ),
    "arc": LogFormat(
        "ARC",
        "Give the folder of A-REX's accounting database. It has all the jobs that came through the "
        "CE. For local jobs and GPUs, add the batch system as a source too. Each job counts once.",
        (ARC_FOLDER,),
    ),
    "arc-ce": LogFormat(
        "ARC, for CE records only",
        "Give the folder of A-REX's accounting database, and add a second source for the batch "
        "system. The jobs then come from there, local ones too, and ARC tells whose they are.",
        (ARC_FOLDER,),
    ),
    "slurm": LogFormat(
        "Slurm",
        "A shipper runs sacct for you. Or give files of sacct's output, and the time zone that "
        "it ran in. For grid jobs, add the CE as a source too.",
        ("sacct",),
        reader="slurm:SlurmReader",
    ),
    "lsf": LogFormat(
        "LSF",
        f"Give lsb.acct with its rotated files. {CE_LOGS}",
        ("/usr/share/lsf/work/*/logdir/lsb.acct*",),
        reader="lsf:LsfReader",
    ),
    "pbs": LogFormat(
        "PBS or Torque",
        f"Give the server's accounting folder. {CE_LOGS}",
        ("/var/spool/pbs/server_priv/accounting",),
        reader="pbs:PbsReader",
    ),
    "sge": LogFormat(
        "Grid Engine",
        f"Give the cell's accounting file with its rotated files. {CE_LOGS}",
        ("/opt/sge/default/common/accounting*",),
        reader="sge:GridEngineReader",
    ),
    "records": LogFormat(
        "Job records",
        "Give files with one JSON object a line, each with at least LocalJobId, EndTime and "
        "WallDuration. This is the way in for Kubernetes and anything else.",
        ("/var/log/job-records",),
        reader="job_records:JobRecordReader",
        long_title="Job records as JSON lines",
    ),
}


def format_choices() -> list[tuple[str, str]]:
    return [(name, log_format.title) for name, log_format in LOG_FORMATS.items()]
