"""Whatever befalls a folder of logs, shipping it and reading it locally give the true jobs.

`PATH_SEEDS=1-60` tries more seeds, and longer stories.
"""

import bz2
import gzip
import os
import time
from itertools import count
from random import Random

import pytest

from accounting.models import LogFile
from accounting.sources.files import stream
from accounting.sources.files.rewinding import rewind
from accounting.sources.readers.chunks import CUT_BY_END
from accounting.sources.shipper import pieces, script
from tests.accounting.ingest.helpers import OCTOBER
from tests.accounting.sources import logs
from tests.accounting.sources.logs import TrueJob

FIRST_SEED, _, LAST_SEED = os.environ.get("PATH_SEEDS", "1").partition("-")
SEEDS = range(int(FIRST_SEED), int(LAST_SEED or FIRST_SEED) + 1)
STEPS = 30 if LAST_SEED else 16
WRITERS = {
    logs.lsf: "lsf",
    logs.slurm: "slurm",
    logs.history: "htcondor",
    logs.htcondor_ce: "htcondor",
    logs.pbs: "pbs",
    logs.sge: "sge",
    logs.records: "records",
}
TASK_CPU = 100


class Farm:
    """Writes a live log, in which a run may find it at any byte."""

    def __init__(self, both, writer, rng):
        self.both, self.writer, self.rng = both, writer, rng
        self.live, self._numbers = both.folder / "log", count(1)
        self.jobs, self._written = {}, {}  # the true jobs, and the text of each one's own record
        # Grid Engine's jobs that have logged a task, and those of them that have yet to end.
        self._parallel, self._running = set(), []
        self._header = {logs.slurm: logs.HEADER, logs.sge: logs.SGE_HEADER}.get(writer, "")
        self._unwritten, self._archives_cut_short = b"", {}
        self._begin_log()

    def grow(self):
        self._unwritten += "".join(self._record() for _ in range(self.rng.randrange(16))).encode()
        self._write(max(len(self._unwritten) - self.rng.randrange(300), 0))

    def rotate(self):
        self._write()
        old, content = self._new_path(), self.live.read_bytes()
        if compress := self.rng.choice([None, None, bytes, gzip.compress, bz2.compress]):
            old.write_bytes(compress(content))
            if compress is not bytes:  # which is logrotate's copytruncate
                self.live.unlink()
        else:
            self.live.rename(old)
        self._begin_log()

    def copy(self):
        compress = self.rng.choice([bytes, gzip.compress, bz2.compress])
        self._new_path().write_bytes(compress(self.live.read_bytes()))

    def begin_an_archive(self):
        path, whole = self._new_path(), gzip.compress(self.live.read_bytes(), compresslevel=0)
        path.write_bytes(whole[: self.rng.randrange(len(whole) // 2, len(whole))])
        self._archives_cut_short[path] = whole

    def pause(self):
        os.utime(self.live, (time.time() - 2 * script.STOPPED_SECONDS,) * 2)

    def read_again(self):
        rewind(LogFile.objects.all())

    def correct(self):
        self.read()
        content = self.live.read_text()
        if not (numbers := [number for number, text in self._written.items() if text in content]):
            return
        number = self.rng.choice([numbers[0], self.rng.choice(numbers)])
        old, job = self._written[number], self.jobs[number]
        self.jobs[number] = job._replace(cpu=job.cpu + 1)
        self._written[number] = self._text(self.jobs[number], old)
        self.live.write_text(content.replace(old, self._written[number]))
        if self.both.rows_of(self.live).count() < 2:  # it was last seen as a copy
            self.both.read()
        rewind(self.both.rows_of(self.live), replace=True)
        self.read()

    def read(self):
        assert all("stops early" in error for error in self.both.read())
        # Nothing is misread, not even for the time being.
        assert set(self.both.jobs) <= set(self.true_jobs)

    def finish(self):
        while self._running:
            self._unwritten += self._ending(self._running.pop()).encode()
        self._write()
        for path, whole in self._archives_cut_short.items():
            path.write_bytes(whole)

    @property
    def true_jobs(self):
        return logs.as_stored(self.jobs.values(), WRITERS[self.writer])

    def _begin_log(self):
        self.live.write_text(self._header + self._ending(self._new_job()))

    def _new_path(self):
        return self.live.with_name(f"{self.rng.choice(['a', 'log'])}.{next(self._numbers)}")

    def _new_job(self):
        number = next(self._numbers)
        return TrueJob(number, OCTOBER + 9 * number, *self.rng.sample(range(6000, 9000), 2))

    def _record(self):
        if self.writer is logs.slurm and self.rng.random() < 0.2:
            self._header = self.rng.choice([logs.HEADER, logs.SWAPPED_HEADER])
            return self._header
        if self._running and self.rng.random() < 0.2:
            return self._ending(self._running.pop(0))
        job = self._new_job()
        if self.writer is logs.sge and self.rng.random() < 0.3:
            self._running.append(job)
            self._parallel.add(job.number)
            return logs.sge_task(job, TASK_CPU)
        return self._ending(job)

    def _ending(self, job):
        job = job._replace(end=self._new_job().end)  # which is later than any task's
        self.jobs[job.number], self._written[job.number] = job, self._text(job)
        return self._written[job.number]

    def _text(self, job, old=None):
        if self.writer is logs.sge:
            return logs.sge(job._replace(cpu=job.cpu - TASK_CPU * (job.number in self._parallel)))
        if self.writer is logs.slurm:
            is_swapped = f"|{job.wall}|grid" in old if old else self._header != logs.HEADER
            return logs.slurm(job, logs.SWAPPED_HEADER if is_swapped else logs.HEADER)
        return self.writer(job)

    def _write(self, size=None):
        size = len(self._unwritten) if size is None else size
        with self.live.open("ab") as log:
            log.write(self._unwritten[:size])
        self._unwritten = self._unwritten[size:]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("writer", WRITERS, ids=lambda writer: writer.__name__)
def test_both_ways_give_the_true_jobs(both, settled, monkeypatch, writer, seed):
    rng = Random(f"{writer.__name__} {seed}")
    # Each way cuts a log in other places, and neither sees far back.
    monkeypatch.setattr(stream, "READ_BYTES", rng.randrange(1000, 9000))
    monkeypatch.setattr(script, "PIECE_BYTES", rng.randrange(2000, 9000))
    for module in (script, stream, pieces):
        monkeypatch.setattr(module, "TAIL_BYTES", script.OPENING_BYTES)
    both.host.reads(WRITERS[writer])
    farm = Farm(both, writer, rng)
    weights = {farm.grow: 8, farm.read: 4, farm.rotate: 2, farm.copy: 2, farm.correct: 1}
    weights |= dict.fromkeys([farm.begin_an_archive, farm.pause, farm.read_again], 1)
    for step in rng.choices(list(weights), list(weights.values()), k=STEPS):
        step()
    farm.finish()

    assert both.read() == []
    assert both.jobs == farm.true_jobs
    assert set(both.reasons) <= {CUT_BY_END}
