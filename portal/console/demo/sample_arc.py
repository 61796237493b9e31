"""A made-up A-REX's accounting database, in version 2 of its schema.

It has only the columns that the portal reads.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from portal.console.demo.sample_logs import SampleJob

NAMED_TABLES = ("Queues", "Users", "WLCGVOs", "Status", "FQANs", "Benchmarks")
SCHEMA = """
    CREATE TABLE DBConfig (KeyName TEXT, KeyValue TEXT);
    INSERT INTO DBConfig VALUES ('DBSCHEMA_VERSION', 2);
    CREATE TABLE Endpoints (ID INTEGER PRIMARY KEY, URL TEXT UNIQUE, Interface TEXT
        DEFAULT 'org.nordugrid.arcrest');
    CREATE TABLE AAR (
        RecordID INTEGER PRIMARY KEY, JobID TEXT UNIQUE, LocalJobID TEXT, EndpointID INTEGER,
        QueueID INTEGER, UserID INTEGER, VOID INTEGER, StatusID INTEGER, SubmitTime INTEGER,
        EndTime INTEGER, NodeCount INTEGER, CPUCount INTEGER, UsedMemory INTEGER,
        UsedVirtMem INTEGER, UsedWalltime INTEGER, UsedCPUUserTime INTEGER,
        UsedCPUKernelTime INTEGER, FQANID INTEGER, BenchmarkID INTEGER
    );
    CREATE INDEX by_end ON AAR (EndTime);
    CREATE TABLE JobEvents (RecordID INTEGER, EventKey TEXT, EventTime TEXT);
    CREATE INDEX events ON JobEvents (RecordID);
    CREATE TABLE JobExtraInfo (RecordID INTEGER, InfoKey TEXT, InfoValue TEXT);
    CREATE INDEX extras ON JobExtraInfo (RecordID);
    CREATE TABLE AuthTokenAttributes (RecordID INTEGER, AttrKey TEXT, AttrValue TEXT);
    CREATE INDEX attributes ON AuthTokenAttributes (RecordID);
"""
EVENTS_ON_SUBMISSION = ("ACCEPTED", "PREPARING", "SUBMIT", "INLRMS")


def write_database(path: Path, jobs: Iterable[SampleJob], benchmark: str = "HEPSPEC:1.0") -> None:
    """Add the new jobs that ran and came through a CE, and make the database if there is none."""
    is_new = not path.exists()
    with closing(sqlite3.connect(path)) as database, database:
        if is_new:
            database.executescript(SCHEMA)
            for table in NAMED_TABLES:
                database.execute(f"CREATE TABLE {table} (ID INTEGER PRIMARY KEY, Name TEXT UNIQUE)")
        writer = _Writer(database, benchmark)
        for job in jobs:
            if job.ce and job.started:
                writer.add(job)


class _Writer:
    def __init__(self, database: sqlite3.Connection, benchmark: str) -> None:
        self._database, self._benchmark = database, benchmark
        self._id = cache(self._id_of)

    def add(self, job: SampleJob) -> None:
        fqan = f"/{job.vo}/Role={job.role}"
        row = {
            "JobID": f"{job.id * 0x9E3779B97F4B % 16**12:012x}",
            "LocalJobID": job.id,
            "EndpointID": self._id("Endpoints", f"https://{job.ce}:443/arex", "URL"),
            "QueueID": self._id("Queues", job.queue),
            "UserID": self._id("Users", f"/DC=org/DC=example/OU=Robots/CN={job.user}"),
            "VOID": self._id("WLCGVOs", job.vo),
            "StatusID": self._id("Status", "completed" if job.id % 17 else "failed"),
            "FQANID": self._id("FQANs", fqan),
            "BenchmarkID": self._id("Benchmarks", self._benchmark),
            "SubmitTime": job.submitted,
            "EndTime": job.ended,
            "NodeCount": len(set(job.hosts)),
            "CPUCount": len(job.hosts),
            "UsedMemory": 1_500_000 * len(job.hosts),
            "UsedVirtMem": 2_100_000 * len(job.hosts),
            "UsedWalltime": job.ended - job.started,
            "UsedCPUUserTime": int(job.user_cpu),
            "UsedCPUKernelTime": round(job.user_cpu + job.system_cpu) - int(job.user_cpu),
        }
        extras = {
            "clienthost": "192.0.2.1:40000",
            "jobname": f"job_{job.id}",
            "localuser": f"{job.user}:{job.vo}",
            "lrms": "SLURM",
            "nodenames": ":".join(f"{host}.example.org" for host in job.hosts),
        }
        insert = f"INSERT OR IGNORE INTO AAR ({','.join(row)}) VALUES ({','.join('?' * len(row))})"
        inserted = self._database.execute(insert, list(row.values()))
        if not inserted.rowcount:
            return
        record = inserted.lastrowid
        events = dict.fromkeys(EVENTS_ON_SUBMISSION, _event_time(job.submitted))
        ended = _event_time(job.ended)
        events |= {"FINISHED": ended, "LRMSSTART": _event_time(job.started), "LRMSEND": ended}
        for table, values in (
            ("JobEvents", events),
            ("JobExtraInfo", extras),
            ("AuthTokenAttributes", {"vomsfqan": fqan}),
        ):
            insert = f"INSERT INTO {table} VALUES ({record}, ?, ?)"
            self._database.executemany(insert, values.items())

    def _id_of(self, table: str, value: str, column: str = "Name") -> int:
        self._database.execute(f"INSERT OR IGNORE INTO {table} ({column}) VALUES (?)", [value])
        found = self._database.execute(f"SELECT ID FROM {table} WHERE {column} = ?", [value])
        return found.fetchone()[0]


def _event_time(moment: int) -> str:
    return f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%d %H:%M:%S}"
