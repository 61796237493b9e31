#!/usr/bin/python3
"""Sends what is new in this host's accounting logs to Site Portal.

    site-portal-shipper /etc/site-portal-shipper/NAME.json

It changes nothing on this host and remembers nothing. Each run asks the portal how far it has
committed and carries on from there, so it can be killed at any moment.

This one file needs only the standard library of Python 3.9. The portal reads ARC's databases and
HTCondor's per-job files on its own host with the same functions.
"""

# ruff: noqa: B905, PTH123, PTH207
# Python 3.9 has no strict zip, and its pathlib takes no flags and no full pattern.

from __future__ import annotations

import argparse
import bz2
import glob
import gzip
import json
import os
import re
import sqlite3
import ssl
import subprocess
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
import zlib
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from hashlib import blake2b, sha256
from http.client import HTTPException
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

HOUR = 3600
DAY = 24 * HOUR
PIECE_BYTES = 4 << 20
# A file system's clock is coarse, so a file younger than this can change without a new time.
SETTLING_SECONDS = 3

# Where reading resumes in something that is not read byte by byte. Empty at first.
Bookmark = dict[str, Any]


class Unreadable(Exception):
    """One log cannot be read or is refused. It holds up no other."""


class Stopped(Exception):
    """The run cannot go on. The next one tries again."""


class Batch(NamedTuple):
    records: Any
    bookmark: Bookmark  # to resume from, once the records are stored
    done: int
    total: int


def digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


# ARC's accounting database

ARC_FILE = re.compile(r"accounting(_v\d+)?\.db")
NO_ARC_DATABASE = "There is no file named accounting.db or accounting_v2.db here."
# A-REX queues its writes, and commits a job's extra rows after the job.
ARC_OVERLAP = HOUR
ARC_LOCK_SECONDS = 10.0
LOWEST = -(2**63)


def _attribute(table: str, column: str, key: str, order: str = "ASC") -> str:
    """A resumed job has each attribute twice. The plus keeps SQLite off the index of keys."""
    return (
        f"(SELECT {column}Value FROM {table} WHERE RecordID = AAR.RecordID"
        f" AND +{column}Key = '{key}' ORDER BY rowid {order} LIMIT 1)"
    )


def _joins(**columns: str) -> str:
    """Join each of these tables of names by the column that points to it."""
    return "".join(f" LEFT JOIN {table} ON {table}.ID = {key}" for table, key in columns.items())


def _event(key: str, order: str) -> str:
    return (
        "(SELECT strftime('%s', EventTime) FROM JobEvents WHERE RecordID = AAR.RecordID"
        f" AND +EventKey = '{key}' ORDER BY rowid {order} LIMIT 1)"
    )


ARC_COLUMNS = {
    "JobID": "JobID",
    "LocalJobID": "LocalJobID",
    "SubmitTime": "SubmitTime",
    # Events are in the CE's local time, which only their difference is free of.
    "Wait": f"coalesce({_event('LRMSSTART', 'DESC')}"
    f" - coalesce({_event('ACCEPTED', 'ASC')}, SubmitTime), -1)",
    "EndTime": "EndTime",
    "UsedWalltime": "UsedWalltime",
    "UsedCPUUserTime": "UsedCPUUserTime",
    "UsedCPUKernelTime": "UsedCPUKernelTime",
    "CPUCount": "CPUCount",
    "NodeCount": "NodeCount",
    "UsedMemory": "UsedMemory",
    "UsedVirtMem": "UsedVirtMem",
    "Interface": "Endpoints.Interface",
    "URL": "Endpoints.URL",
    "Queue": "Queues.Name",
    "User": "Users.Name",
    "VO": "WLCGVOs.Name",
    "LocalUser": _attribute("JobExtraInfo", "Info", "localuser", "DESC"),
    "Nodes": _attribute("JobExtraInfo", "Info", "nodenames", "DESC"),
    "FQAN": "FQANs.Name",
    "Benchmark": "Benchmarks.Name",
}
ARC_6_COLUMNS = ARC_COLUMNS | {
    "FQAN": _attribute("AuthTokenAttributes", "Attr", "mainfqan"),
    "Benchmark": _attribute("JobExtraInfo", "Info", "benchmark"),
}
ARC_6_JOINS = _joins(Endpoints="EndpointID", Queues="QueueID", Users="UserID", WLCGVOs="VOID")
ARC_JOINS = ARC_6_JOINS + _joins(FQANs="FQANID", Benchmarks="BenchmarkID")
ARC_SELECTS = {
    "1": f"SELECT {', '.join(ARC_6_COLUMNS.values())} FROM AAR{ARC_6_JOINS}",
    "2": f"SELECT {', '.join(ARC_COLUMNS.values())} FROM AAR{ARC_JOINS}",
}


def arc_databases(paths: Collection[str], named: Collection[str]) -> list[str]:
    """A-REX keeps other files beside its database. One that is `named` outright has any name."""
    return [path for path in paths if path in named or ARC_FILE.fullmatch(Path(path).name)]


def arc_batches(path: Path, bookmark: Bookmark, size: int) -> Iterator[Batch]:
    """Give the RecordIDs of the jobs that ended after the bookmark, for `arc_rows` to read."""
    with _arc_database(path) as database:
        _arc_select(database)
        first = digest(repr(_value(database, "SELECT JobID FROM AAR ORDER BY RecordID")).encode())
        since = bookmark.get("since", LOWEST)
        earlier = _value(database, "SELECT count(*) FROM AAR WHERE EndTime BETWEEN 1 AND ?", since)
        if first != bookmark.get("first") or earlier > bookmark["earlier"]:
            since, earlier = LOWEST, 0  # it is another database, or old jobs have been added to it
        listing = (
            "SELECT RecordID, coalesce(CAST(EndTime AS INTEGER), 0) FROM AAR"
            " WHERE EndTime > ? ORDER BY EndTime"
        )
        listed = array("q", chain.from_iterable(database.execute(listing, [since])))
    ids, ends = listed[::2], listed[1::2]
    for start in range(0, len(ids), size):
        done = min(start + size, len(ids))
        since = max(since, min(ends[done - 1], int(time.time())) - ARC_OVERLAP, 0)
        passed = bisect_left(ends, since + 1) - bisect_left(ends, 1)
        after = {"first": first, "since": since, "earlier": earlier + passed}
        if done == len(ids):  # so that the next run can tell that nothing has changed
            after["last"] = digest(repr(arc_rows(path, ids[start:done])).encode())
        if after != bookmark:
            yield Batch(ids[start:done], after, done, len(ids))


def arc_rows(path: Path, ids: Iterable[int]) -> list[tuple[Any, ...]]:
    """Give the finished ones among these jobs, as ARC_COLUMNS with text as bytes.

    Each call is a short read of its own, so that A-REX is never kept waiting.
    """
    with _arc_database(path) as database:
        return database.execute(
            f"{_arc_select(database)} WHERE RecordID IN ({','.join(map(str, ids))})"
            " AND +StatusID IN (SELECT ID FROM Status WHERE Name IN ('completed', 'failed'))"
        ).fetchall()


def arc_line(row: Sequence[Any]) -> str:
    """A row as it is sent, and as it is shown if it is rejected."""
    values = dict(zip(ARC_COLUMNS, row))
    return json.dumps(values, default=lambda text: text.decode(errors="backslashreplace"))


@contextmanager
def _arc_database(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with path.open("rb") as file:
            is_in_wal_mode = file.read(20)[18:] == b"\2\2"
        # While A-REX is stopped there is no write-ahead log, and SQLite would try to make one.
        is_at_rest = is_in_wal_mode and not Path(f"{path.resolve()}-wal").exists()
        address = f"{path.absolute().as_uri()}?{'immutable=1' if is_at_rest else 'mode=ro'}"
        with closing(sqlite3.connect(address, ARC_LOCK_SECONDS, uri=True)) as database:
            database.text_factory = bytes
            database.execute("BEGIN")
            yield database
    except OSError as error:
        raise Unreadable(f"The database cannot be opened: {error.strerror}.") from error
    except (sqlite3.Error, UnicodeError, TypeError) as error:  # a damaged index gives any type
        if "locked" in str(error):
            raise Unreadable("The database is locked. The next run tries again.") from error
        raise Unreadable(
            f"This is not ARC's accounting database, or it is damaged: {error}."
        ) from error


def _arc_select(database: sqlite3.Connection) -> str:
    """Give the start of the query for this schema's jobs, or refuse the schema."""
    query = "SELECT CAST(KeyValue AS TEXT) FROM DBConfig WHERE KeyName = 'DBSCHEMA_VERSION'"
    version = (_value(database, query) or b"none").decode(errors="replace")
    if version not in ARC_SELECTS:
        raise Unreadable(
            f"The database has schema version {version[:20]}. "
            "Only 1 (ARC 6) and 2 (ARC 7) can be read."
        )
    return ARC_SELECTS[version]


def _value(database: sqlite3.Connection, query: str, *parameters: object) -> Any:
    return (database.execute(query, parameters).fetchone() or [None])[0]


# HTCondor's SPOOL

SPOOL_MARKS = ("spool_version", "job_queue.log")
SANDBOXES = re.compile(r"\d+|local_univ_execute|checkpoint-cleanup")


def is_spool_state(path: Path) -> bool:
    """Whether this is a daemon's state, or a folder of users' files, beside a schedd's history."""
    if "history" in path.name and not path.name.startswith("schedd_daemon_history"):
        return False
    if not any(os.path.lexists(path.parent / mark) for mark in SPOOL_MARKS):
        return False
    return not path.is_dir() or SANDBOXES.fullmatch(path.name) is not None


# HTCondor's PER_JOB_HISTORY_DIR

# It is named by ClusterId and ProcId, or by GlobalJobId. A rotated history is named by a time.
JOB_FILE = re.compile(r"history\.(\d+\.\d+|.+#\d+\.\d+#\d+)")
MAX_AD_BYTES = 2 << 20  # past the limit of a record, so that a longer ad is rejected


def job_file_batches(folder: Path, names: Iterable[str], bookmark: Bookmark) -> Iterator[Batch]:
    """Give the ads of the files that came after the bookmark, joined as in a schedd's history.

    A file is dated by its last change of status, which no copy or move can set back.
    """
    settled = time.time_ns() - SETTLING_SECONDS * 10**9
    files = sorted(_dated(folder, names))
    since = bookmark.get("since", 0)
    start = bisect_left(files, (since,))
    if start > bookmark.get("earlier", 0):  # a clock was set back, or more files are wanted
        start = 0
    ads = bytearray()
    for done, (changed, name) in enumerate(files[start:], start + 1):
        ads += _ad(folder / name)
        if len(ads) >= PIECE_BYTES or done == len(files):
            # The next file may have the same date.
            since = min(changed + (done == len(files)), settled)
            after = {"since": since, "earlier": bisect_left(files, (since,))}
            yield Batch(bytes(ads), after, done - start, len(files) - start)
            ads.clear()


def _dated(folder: Path, names: Iterable[str]) -> Iterator[tuple[int, str]]:
    for name in names:
        with suppress(FileNotFoundError):  # it was cleared away since it was listed
            yield os.lstat(f"{folder}/{name}").st_ctime_ns, name


def _ad(path: Path) -> bytes:
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            ad = file.read(MAX_AD_BYTES)
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise Unreadable(f"{path.name} cannot be read: {error.strerror}.") from error
    return ad.rstrip() + b"\n***\n" if ad.strip() else b""


# Slurm's sacct

SACCT = [
    "sacct",
    "--allusers",
    "--duplicates",
    "--parsable2",
    "--state=BF,CA,CD,DL,F,NF,OOM,PR,RQ,RS,RV,TO",  # so a job is in the window of its end alone
    "--format=JobID,User,Submit,Start,End,Elapsed,TotalCPU,Partition,NCPUS,NNodes,NodeList,"
    "AllocTRES,MaxRSS,MaxVMSize,State",
]
# With times in epoch seconds, the source's time zone does not matter.
SACCT_ENVIRONMENT = {"TZ": "UTC", "SLURM_TIME_FORMAT": "%s"}
SACCT_WINDOW = 6 * HOUR
SACCT_OVERLAP = HOUR
SACCT_SECONDS = 600
SACCT_JOB = re.compile(rb"^[\d_+]+\|", re.MULTILINE)


def sacct_batches(bookmark: Bookmark, first_days: int) -> Iterator[Batch]:
    """Give the jobs that ended after the bookmark, or a little before it.

    slurmctld holds records back while slurmdbd is away, so once a day the run starts a day earlier.
    """
    now = int(time.time())
    swept = min(bookmark.get("swept", now - (first_days - 1) * DAY), now)
    is_sweep = not bookmark or now - swept >= DAY
    first = swept - DAY if is_sweep else min(bookmark["until"], now) - SACCT_OVERLAP
    for start in range(first, now, SACCT_WINDOW):
        until = min(start + SACCT_WINDOW, now)
        header, _, lines = _sacct(start, until).partition(b"\n")
        while next_job := SACCT_JOB.search(lines, PIECE_BYTES):
            yield Batch(header + b"\n" + lines[: next_job.start()], bookmark, start, now)
            lines = lines[next_job.start() :]
        bookmark = {"until": until, "swept": max(swept, until) if is_sweep else swept}
        yield Batch(lines and header + b"\n" + lines, bookmark, until, now)


def _sacct(start: int, until: int) -> bytes:
    window = [
        time.strftime(f"--{option}=%Y-%m-%dT%H:%M:%S", time.gmtime(moment))
        for option, moment in (("starttime", start - 1), ("endtime", until))
    ]
    environment = os.environ | SACCT_ENVIRONMENT
    try:
        run = subprocess.run(
            SACCT + window, env=environment, capture_output=True, timeout=SACCT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unreadable(f"It cannot be run: {error}") from error
    if run.returncode or b"error:" in run.stderr:
        raise Unreadable(f"It failed: {run.stderr.decode(errors='replace').strip()}")
    return run.stdout


# The portal

REPLY_SECONDS = 300
LOOPBACK = ("localhost", "127.0.0.1", "::1")


def is_private(url: str) -> bool:
    address = urllib.parse.urlsplit(url)
    return address.scheme == "https" or address.hostname in LOOPBACK


class NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        """The token is for the portal alone."""


class Portal:
    def __init__(self, url: str, token: str, ca: str = "") -> None:
        if not is_private(url):
            raise Stopped(f"{url} is not an https address, and logs hold personal data.")
        context = ssl.create_default_context()
        if ca and Path(ca).exists():  # these are trusted beside the system's own authorities
            context.load_verify_locations(**{"capath" if Path(ca).is_dir() else "cafile": ca})
        https = urllib.request.HTTPSHandler(context=context)
        self._opener = urllib.request.build_opener(https, NoRedirects)
        self._url, self._token = url, token

    def ask(self, route: str, body: bytes | None = None, kind: str = "application/json") -> Any:
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": kind}
        request = urllib.request.Request(self._url + route, body, headers)
        try:
            with self._opener.open(request, timeout=REPLY_SECONDS) as reply:
                return json.load(reply)
        except urllib.error.HTTPError as error:
            fault = Unreadable if error.code in (400, 409, 413) else Stopped
            raise fault(f"The portal answered {error.code}: {_detail(error)}") from error
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            raise Stopped(f"There is no proper answer from {self._url}: {cause}") from error

    def send(self, route: str, data: bytes, **query: object) -> Any:
        route += "?" + urllib.parse.urlencode(query, errors="backslashreplace")
        return self.ask(route, gzip.compress(data, 5), "application/gzip")


def _detail(error: urllib.error.HTTPError) -> str:
    try:
        return json.load(error)["detail"]
    except (OSError, HTTPException, ValueError, LookupError, TypeError):
        return error.reason


# A run

# As the portal does, know a log by its first line and by the bytes before the position reached.
HEAD_BYTES = 256
SAMPLE_BYTES = 16 << 10
TAIL_BYTES = 64 << 10
ARC_ROWS_A_PIECE = 4000
OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open}


class Run:
    def __init__(self, portal: Portal) -> None:
        self._portal = portal
        self._state = portal.ask("positions/")
        self._stamps = {stamp for log in self._state["logs"] for stamp in log["stamps"]}
        self.errors: list[str] = []
        self.counts = dict.fromkeys(("added", "ce_records", "rejected"), 0)

    def ship(self, patterns: Iterable[str], first_days: int) -> None:
        logs: list[str] = []
        for pattern in patterns:
            with self._noting_errors(pattern):
                if pattern == "sacct":
                    self._send_batches(pattern, sacct_batches(self._bookmark(pattern), first_days))
                elif self._state["format"].startswith("arc"):
                    self._ship_databases(arc_databases(_matches(pattern), [pattern]))
                else:
                    logs += _matches(pattern)
        self._ship_files(dict.fromkeys(logs))

    def _ship_databases(self, paths: list[str]) -> None:
        if not paths:
            raise Unreadable(NO_ARC_DATABASE)
        for path in paths:
            with self._noting_errors(path):
                batches = arc_batches(Path(path), self._bookmark(path), ARC_ROWS_A_PIECE)
                self._send_batches(path, (_as_lines(Path(path), batch) for batch in batches))

    def _ship_files(self, paths: Iterable[str]) -> None:
        job_files = defaultdict(list)
        for path in paths:
            folder, _, name = path.rpartition("/")
            if self._state["format"] == "htcondor" and JOB_FILE.fullmatch(name):
                job_files[folder].append(name)
                continue
            with self._noting_errors(path), suppress(FileNotFoundError):  # rotated meanwhile
                self._ship_log(path)
        for folder, names in job_files.items():
            with self._noting_errors(folder):
                batches = job_file_batches(Path(folder), names, self._bookmark(folder))
                self._send_batches(folder, batches)

    def _ship_log(self, path: str) -> None:
        with Path(path).open("rb") as file:
            status = os.fstat(file.fileno())
            stamp = f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}"
            if stamp in self._stamps or not status.st_size:
                return
            if status.st_mtime > time.time() - SETTLING_SECONDS:
                stamp = ""
            log = OPENERS[start](file) if (start := file.peek()[:2]) in OPENERS else file
            while log is not file and log.read(PIECE_BYTES):
                pass  # only the checksum at an archive's end can show damage
            self._send_log(path, log, stamp)

    def _send_log(self, path: str, log: Any, stamp: str) -> None:
        """A piece is the log's sample, then some of what precedes the offset, then what is new."""
        log.seek(0)
        sample = log.read(SAMPLE_BYTES)
        offset = self._furthest(log, digest(sample[:HEAD_BYTES].partition(b"\n")[0]))
        look_back = self._state["look_back"]
        before, new = _before(log, offset, look_back), b""
        while True:
            new += log.read(PIECE_BYTES - len(new))
            is_last = len(new) < PIECE_BYTES
            query = {"sample": len(sample), "offset": offset, "is_last": is_last, "stamp": stamp}
            reply = self._send("logs/", sample + before + new, name=path, **query)
            taken, offset = reply["offset"] - offset, reply["offset"]
            if is_last:
                return
            if not 0 < taken <= len(new):
                raise Unreadable(f"The portal stays at byte {offset}.")
            before, new = (before + new[:taken])[-look_back:], new[taken:]

    def _furthest(self, log: Any, head: str) -> int:
        known = sorted(
            (at["offset"], at["tail"]) for at in self._state["logs"] if at["head"] == head
        )
        return max((at for at, tail in known if digest(_before(log, at)) == tail), default=0)

    def _send_batches(self, name: str, batches: Iterable[Batch]) -> None:
        for batch in batches:
            before, after = map(json.dumps, (self._bookmark(name), batch.bookmark))
            query = {"before": before, "after": after, "is_last": batch.done == batch.total}
            self._send("records/", batch.records, name=name, **query)
            self._state["bookmarks"][name] = batch.bookmark

    def _bookmark(self, name: str) -> Bookmark:
        return self._state["bookmarks"].get(name, {})

    def _send(self, route: str, data: bytes, **query: object) -> Any:
        reply = self._portal.send(route, data, **query)
        for name in self.counts:
            self.counts[name] += reply[name]
        return reply

    @contextmanager
    def _noting_errors(self, name: str) -> Iterator[None]:
        try:
            yield
        except (Unreadable, OSError, EOFError, zlib.error) as error:
            fault = f"{name}: {getattr(error, 'strerror', None) or error}"
            self.errors.append(fault.encode(errors="backslashreplace").decode())


def _matches(pattern: str) -> list[str]:
    if not (found := sorted(glob.glob(pattern, recursive=True))):
        raise Unreadable("There is no such file or folder, or it cannot be listed.")
    wanted = (path for path in found if path == pattern or not is_spool_state(Path(path)))
    return list(chain.from_iterable(map(_files_under, wanted)))


def _files_under(path: str) -> Iterator[str]:
    """Hidden files are left out, as they are still being written. Links to folders are too."""
    if Path(path).is_file():
        yield path
        return
    for entry in sorted(os.scandir(path), key=lambda entry: entry.name):
        if entry.name.startswith(".") or is_spool_state(Path(entry)):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _files_under(entry.path)
        elif entry.is_file(follow_symlinks=False) or Path(entry).is_file():
            yield entry.path


def _before(log: Any, offset: int, length: int = TAIL_BYTES) -> bytes:
    start = max(offset - length, 0)
    log.seek(start)
    return log.read(offset - start)


def _as_lines(path: Path, batch: Batch) -> Batch:
    lines = (f"{arc_line(row)}\n" for row in arc_rows(path, batch.records))
    return batch._replace(records="".join(lines).encode())


@cache
def own_source() -> bytes:
    return Path(__file__).read_bytes()


@cache
def checksum() -> str:
    """Of this file, by which the portal knows whether a host has its present shipper."""
    return sha256(own_source()).hexdigest()


def main(arguments: Sequence[str] | None = None) -> str | None:
    """Give what went wrong, if anything did."""
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("settings", type=Path, help="the file that the source's page gave")
    path = parser.parse_args(arguments).settings
    try:
        settings = json.loads(path.read_bytes())
        portal = Portal(settings["url"], settings["token"], settings.get("ca", ""))
        patterns, first_days = settings["paths"], int(settings.get("sacct_days", 62))
    except (OSError, ValueError, LookupError, TypeError, Stopped) as error:
        return f"{path}: The settings cannot be used: {type(error).__name__}: {error}"
    if not isinstance(patterns, list) or not all(isinstance(each, str) for each in patterns):
        return f'{path}: "paths" must be a list of paths, such as ["/var/log/lsb.acct*"].'
    try:
        run = Run(portal)
        run.ship(patterns, first_days)
        report = {"faults": [error[:1000] for error in run.errors[:20]], "checksum": checksum()}
        portal.ask("reports/", json.dumps(report).encode())
    except (Stopped, Unreadable) as error:
        return str(error)
    sys.stdout.write(json.dumps(run.counts) + "\n")
    return "\n".join(run.errors) or None


if __name__ == "__main__":
    sys.exit(main())
