"""Sound records of each format, taken from the cases."""

from datetime import UTC
from pathlib import Path

from accounting.domain.batches import Chunk, parse_chunk
from accounting.domain.entries import LoggedJob
from accounting.domain.readers import READERS

CASES = Path(__file__).parent.parent / "cases"
NOW = 1_800_000_000
LOGS = {
    "lsf": CASES / "lsf-versions-in-one-file/logs/lsb.acct",
    "slurm": CASES / "slurm-steps-and-cpu-time/logs/slurm_acc.20260914",
    "htcondor": CASES / "htcondor-ce-pair/logs/batch-20260914-1300-ce03",
    "pbs": CASES / "pbs-and-torque-dialects/logs/20260914",
    "sge": CASES / "grid-engine-accounting/logs/accounting.0",
    "ce": CASES / "fqan-forms/logs/blahp.log-20260914",
}
LINES = {
    name: LOGS[name].read_text().splitlines()[index]
    for name, index in {"lsf": 6, "slurm": 0, "htcondor": 0, "pbs": 2, "sge": 4, "ce": 0}.items()
}


def reader_for(name, zone=UTC):
    return READERS["lsf" if name == "ce" else name](zone)


def parse(name, content, zone=UTC):
    data = content if isinstance(content, bytes) else content.encode()
    return parse_chunk(reader_for(name, zone), NOW, Chunk(data))


def rows_of(columns):
    return list(zip(*(values.tolist() for values in columns.values()), strict=True))


def jobs_of(batch):
    return list(map(LoggedJob._make, rows_of(batch.jobs)))


def entries(batch):
    return jobs_of(batch) + rows_of(batch.submissions)


def content_of(batch):
    return vars(batch) | {"jobs": entries(batch), "submissions": None}


def edited(name, old, new):
    assert old in LINES[name]
    return LINES[name].replace(old, new, 1)
