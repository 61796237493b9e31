"""Sound records of each format, taken from the cases."""

from datetime import UTC
from pathlib import Path

from accounting.domain.entries import LoggedJob
from accounting.domain.positions import Position
from accounting.sources.files.stream import open_log
from accounting.sources.readers import READERS
from accounting.sources.readers.chunks import Chunk, parse_chunk
from accounting.sources.shipper.script import Mark

CASES = Path(__file__).parent.parent / "cases"
STEP_CASES = Path(__file__).parent / "cases"
NOW = 1_800_000_000
LOGS = {
    "lsf": CASES / "lsf-versions-in-one-file/logs/lsb.acct",
    "slurm": CASES / "slurm-steps-and-cpu-time/logs/slurm_acc.20260914",
    "htcondor": CASES / "htcondor-ce-pair/logs/batch-20260914-1300-ce03",
    "pbs": CASES / "pbs-and-torque-dialects/logs/20260914",
    "sge": CASES / "grid-engine-accounting/logs/accounting.0",
    "ce": CASES / "fqan-forms/logs/blahp.log-20260914",
}
HISTORY = STEP_CASES / "htcondor-history/logs/history"
SACCT = STEP_CASES / "slurm-22.05-with-a-header/logs/sacct"
ALL_LOGS = {
    "lsf": [LOGS["lsf"], *CASES.glob("host-lists/logs/*"), *STEP_CASES.glob("torn-line/logs/*")],
    "slurm": [SACCT, *sorted(CASES.glob("slurm-*/logs/s*"))],
    "htcondor": sorted(CASES.glob("htcondor-*/logs/batch*")),
    "history": [HISTORY],
    "pbs": sorted(CASES.glob("pbs-*/logs/2*")),
    "sge": sorted(CASES.glob("grid-engine-*/logs/accounting*")),
    "records": [STEP_CASES / "job-records/logs/jobs.jsonl"],
    "ce": [LOGS["ce"], *CASES.glob("htcondor-ce-local-job/logs/blah*")],
}
LINES = {
    name: LOGS[name].read_text().splitlines()[index]
    for name, index in {"lsf": 6, "slurm": 0, "htcondor": 0, "pbs": 2, "sge": 4, "ce": 0}.items()
}


def reader_for(name, zone=UTC):
    return READERS[{"ce": "lsf", "history": "htcondor"}.get(name, name)](zone)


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


class Follower:
    """Reads one log again and again, as successive runs do."""

    def __init__(self, path, name="lsf"):
        self.path, self.reader = path, reader_for(name)
        self.position = Position()
        self.entries, self.reasons = [], []

    def read(self, content):
        self.path.write_bytes(content)
        with open_log(self.path) as log:
            log.check_format(self.reader)
            is_known = log.content.passes(Mark(None, "", "", *self.position[:4], []))
            for chunk, position in log.chunks(
                self.reader, self.position if is_known else Position()
            ):
                batch = parse_chunk(self.reader, NOW, chunk)
                self.position = position
                self.entries += entries(batch)
                self.reasons += [rejection.reason for rejection in batch.rejections]
            log.content.refuse_if_cut_short()
        return self
