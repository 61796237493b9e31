"""The first few records that a source's paths hold, whatever has been read before."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from accounting.domain.columns import only
from accounting.domain.positions import Position
from accounting.models import LogSource
from accounting.sources.arc.feed import ArcFeed
from accounting.sources.arc.rows import parse_rows
from accounting.sources.base import noting_errors, reader_for
from accounting.sources.feeds import parse_records
from accounting.sources.files.following import Log
from accounting.sources.files.stream import open_log
from accounting.sources.listing import SourceListing
from accounting.sources.readers.chunks import Parsed, parse_chunk
from accounting.sources.shipper.script import arc_batches, arc_rows, job_file_batches

JOBS_SHOWN = 10
# These bound the time that an operator waits.
RECORDS_TRIED = 500
BATCH_LOGS_TRIED = 5
CE_LOGS_SEARCHED = 10


class Sample:
    def __init__(self, source: LogSource) -> None:
        self._source = source
        self.parts: list[Parsed] = []
        self.errors: list[str] = []
        if source.is_arc:
            self._add_rows()
        else:
            self._add_logs()

    @property
    def jobs(self) -> list[tuple[str, int, int]]:
        """Give the id, submit time and end time of each job."""
        columns = ("job_id", "submit_time", "end_time")
        return [
            job
            for part in self.parts
            for job in zip(*(part.jobs[name].tolist() for name in columns), strict=True)
        ]

    def _add_rows(self) -> None:
        """Add ARC's rows as jobs, in both of its formats, as that tells whose they are."""
        feed = ArcFeed(self._source)
        for database in feed.databases():
            with noting_errors(self.errors, database.name):
                batches = arc_batches(database.path, {}, RECORDS_TRIED)
                rows = next(filter(None, (arc_rows(database.path, b.records) for b in batches)), [])
                self._add(parse_rows(rows, int(time.time()), as_ce_records=False))
        self.errors += feed.errors

    def _add_logs(self) -> None:
        listing = SourceListing(self._source)
        self.errors += listing.errors
        batch_logs, ce_logs = [], []
        for log in listing.logs:
            with noting_errors(self.errors, log.name), open_log(log.path) as stream:
                stream.check_format(reader_for(self._source))
                if stream.is_ce_log:
                    ce_logs.append((log.path.stat().st_mtime, log))
                elif stream.content.sample:
                    batch_logs.append(log)
        for log in batch_logs[:BATCH_LOGS_TRIED]:
            for records in () if self.jobs else self._start_of(log):
                self._add(records)
        for folder, names in () if self.jobs else listing.job_files.items():
            with noting_errors(self.errors, folder):
                for batch in job_file_batches(Path(folder), sorted(names)[:RECORDS_TRIED], 0, {}):
                    self._add(parse_records(self._source, batch.records))
        first_submitted = min((submitted for _, submitted, _ in self.jobs), default=0)
        recent_enough = [log for written, log in sorted(ce_logs) if written >= first_submitted]
        for log in recent_enough[: CE_LOGS_SEARCHED if self.jobs else 0]:
            for records in self._start_of(log):
                self._add(records)

    def _start_of(self, log: Log) -> list[Parsed]:
        with noting_errors(self.errors, log.name), open_log(log.path) as stream:
            for chunk, _ in stream.chunks(reader_for(self._source), Position()):
                return [parse_chunk(reader_for(self._source), int(time.time()), chunk)]
        return []

    def _add(self, records: Parsed) -> None:
        """Keep as many jobs as there is room for, and the CE records of the jobs that are kept."""
        room = np.arange(len(records.jobs["job_id"])) < JOBS_SHOWN - len(self.jobs)
        jobs = only(records.jobs, room)
        kept = {job_id for job_id, *_ in self.jobs} | set(jobs["job_id"])
        is_theirs = np.array([job_id in kept for job_id in records.submissions["job_id"]], bool)
        submissions = only(records.submissions, is_theirs)
        self.parts.append(replace(records, jobs=jobs, submissions=submissions))
