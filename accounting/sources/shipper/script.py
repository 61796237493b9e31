#!/usr/bin/python3
"""Sends what is new in this host's accounting logs to Site Portal.

    site-portal-shipper /etc/site-portal-shipper/NAME.json

It changes nothing on this host and remembers nothing. Each run asks the portal how far it has
committed and carries on from there, so it can be killed at any moment.

This one file needs only the standard library of Python 3.9. The portal lists, opens and knows the
logs on its own host with the same code. What their bytes mean is for the portal alone to say.
"""

# ruff: noqa: B905, PTH123
# Python 3.9 has no strict zip, and its pathlib takes no flags.

from __future__ import annotations

import argparse
import bz2
import gzip
import json
import os
import re
import shutil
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
from operator import attrgetter
from pathlib import Path
from stat import S_ISREG
from typing import Any, Generic, NamedTuple, TypeVar

HOUR = 3600
DAY = 24 * HOUR
PIECE_BYTES = 4 << 20
COMMAND_SECONDS = 600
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


# Listing

WILDCARD = re.compile(r"[*?[]")
# It is named by ClusterId and ProcId, or by GlobalJobId. A rotated history is named by a time.
JOB_FILE = re.compile(r"history\.(\d+\.\d+|.+#\d+\.\d+#\d+)")
# In HTCondor's SPOOL:
SPOOL_MARKS = ("spool_version", "job_queue.log")
SANDBOXES = re.compile(r"\d+|local_univ_execute|checkpoint-cleanup")


class Listing:
    """The files that some paths name at this moment."""

    def __init__(self, log_format: str) -> None:
        # A file that changes after this time may be missing from the listing.
        self.complete_until = time.time_ns() - SETTLING_SECONDS * 10**9
        self.files: dict[str, Path] = {}  # under each name, the file that it leads to
        # The names of HTCondor's per-job files in each folder, which may have none.
        self.job_files: dict[str, set[str]] = {}
        self._has_job_files = log_format == "htcondor"

    def add_pattern(self, pattern: str) -> None:
        if not (found := _matches(Path(pattern).absolute())):
            raise Unreadable("There is no such file or folder, or it cannot be listed.")
        for path in [path for path in found if not self._sets_aside(str(path.parent), path.name)]:
            if WILDCARD.search(Path(pattern).name):  # which may have matched per-job files before
                self._job_files_in(str(path.parent))
            self.add(path)

    def add(self, path: Path) -> None:
        """Add a file, or all in a folder and its subfolders. No link to a subfolder is followed."""
        if not self.may_read(real := Path(os.path.realpath(path))):
            return
        if not real.is_dir():
            self.files[str(path)] = real
            return
        entries = os.scandir(folder := str(path))
        self._job_files_in(folder)
        others = [entry for entry in entries if not self._sets_aside(folder, entry.name)]
        for entry in sorted(others, key=attrgetter("name")):
            is_wanted = entry.is_dir(follow_symlinks=False) or Path(entry).is_file()
            if is_wanted and not _is_left_out(Path(entry)):
                self.add(Path(entry))

    def may_read(self, path: Path) -> bool:
        return True

    def _sets_aside(self, folder: str, name: str) -> bool:
        """Note a per-job file, at a tenth of the cost of adding it as a log."""
        if is_job_file := self._has_job_files and JOB_FILE.fullmatch(name) is not None:
            self._job_files_in(folder).add(name)
        return is_job_file

    def _job_files_in(self, folder: str) -> set[str]:
        if self._has_job_files and folder not in self.job_files and self.may_read(Path(folder)):
            self.job_files[folder] = set()
        return self.job_files.get(folder, set())


def _matches(pattern: Path) -> list[Path]:
    if not WILDCARD.search(str(pattern)):
        return [pattern] if pattern.exists() else []
    # Like a shell, take ** that is not a whole piece for a single star.
    parts = (part if part == "**" else re.sub(r"\*+", "*", part) for part in pattern.parts[1:])
    return sorted(path for path in Path("/").glob("/".join(parts)) if not _is_left_out(path))


def _is_left_out(path: Path) -> bool:
    """rsync writes into hidden files."""
    return path.name.startswith(".") or is_spool_state(path)


def is_spool_state(path: Path) -> bool:
    """Whether this is a daemon's state, or a folder of users' files, beside a schedd's history."""
    if "history" in path.name and not path.name.startswith("schedd_daemon_history"):
        return False
    if not any(os.path.lexists(path.parent / mark) for mark in SPOOL_MARKS):
        return False
    return not path.is_dir() or SANDBOXES.fullmatch(path.name) is not None


# A log's bytes

SAMPLE_BYTES = 16 << 10
HEAD_BYTES = 256
OPENING_BYTES = 1024
TAIL_BYTES = 64 << 10
UNSETTLED = "?"  # ends the stamp of a file that must be looked at again, changed or not
# No writer pauses for so long within a record.
STOPPED_SECONDS = HOUR
ARCHIVES: dict[bytes, Any] = {rb"\x1f\x8b": gzip.open, rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open}
# Real logs shrink 10 to 50 times.
MAX_EXPANSION = 250
FREE_EXPANSION_BYTES = 64 << 20
# In a Grid Engine record, the seconds of its end, whatever fractions follow them.
GRID_ENGINE_END = re.compile(rb'(?:(?::\d{10,13}){2}:|"end_time" ?: ?)(\d{10})')


class Content:
    """A log's bytes, once they are decompressed."""

    sample: bytes  # its start
    # A text that changes when the file is written to, but not when it is renamed.
    stamp: str
    is_archive = False
    is_cut_short = False  # as an archive is while it is being written
    has_stopped = False  # it is not expected to grow

    def read(self, offset: int, size: int) -> bytes:
        raise NotImplementedError

    def checked_size(self) -> int | None:
        """Give the size, if the log's end is at hand."""
        raise NotImplementedError

    def has(self, offset: int) -> bool:
        """Tell whether what follows this offset is at hand, with the tail before it."""
        return True

    @property
    def head(self) -> str:
        return digest(self.sample[:HEAD_BYTES].partition(b"\n")[0])

    @property
    def opening(self) -> str:
        return digest(self.sample[:OPENING_BYTES]) if len(self.sample) >= OPENING_BYTES else ""

    def first_end(self, log_format: str) -> int:
        """Give when the first record ended, if a job's records may lie in several logs, or 0."""
        found = GRID_ENGINE_END.search(self.sample) if log_format == "sge" else None
        return int(found[1]) if found else 0

    def tail(self, offset: int) -> bytes:
        start = max(offset - TAIL_BYTES, 0)
        return self.read(start, offset - start)

    def passes(self, mark: Mark) -> bool:
        """Tell whether this is the log that was read up to the mark."""
        return not mark.end or digest(self.tail(mark.end)) == mark.tail

    def is_unedited(self, mark: Mark) -> bool:
        """Compare all that was read, which costs as much as reading it."""
        if mark.checksum is None:
            return True
        checksum = 0
        for start in range(0, mark.offset, PIECE_BYTES):
            checksum = zlib.crc32(self.read(start, min(PIECE_BYTES, mark.offset - start)), checksum)
        return checksum == mark.checksum


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}"


@contextmanager
def open_content(path: Path) -> Iterator[FileContent]:
    """`path` has been resolved and checked, so a link that has taken its place is not followed."""
    with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
        yield FileContent(file)


class FileContent(Content):
    """That of a plain, gzip or bzip2 file."""

    def __init__(self, file: Any) -> None:
        self.status = status = os.fstat(file.fileno())
        if not S_ISREG(status.st_mode):
            raise Unreadable("This is not an ordinary file.")
        self._file = self._stream = file
        for magic, opener in ARCHIVES.items():
            if re.match(magic, file.peek()):
                self._stream, self.is_archive = opener(file), True
        self._latest, self._latest_start = b"", 0
        self._size = None if self.is_archive else status.st_size
        age = time.time() - status.st_mtime
        self.stamp = stamp_of(status) + UNSETTLED * (age <= SETTLING_SECONDS)
        self.has_stopped = self.is_archive or age > STOPPED_SECONDS
        self.sample = self.read(0, SAMPLE_BYTES)

    def read(self, offset: int, size: int) -> bytes:
        try:
            if self.is_archive:
                return self._decompress(offset, size)
            self._file.seek(offset)
            return self._file.read(size)
        except (OSError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise Unreadable(f"The file cannot be read: {cause}.") from error

    def _decompress(self, offset: int, size: int) -> bytes:
        """Keep what was read last, since an archive can go back only by starting again."""
        skipped = offset - self._latest_start
        blocks = [self._latest[skipped:] if skipped >= 0 else b""]
        missing = size - len(blocks[0])
        try:
            self._stream.seek(offset + len(blocks[0]))
            # read() would lose what it had gathered on meeting the end of a file that is cut short.
            while missing > 0 and (block := self._stream.read1(missing)):
                blocks.append(block)
                missing -= len(block)
        except EOFError:
            self.is_cut_short, self.has_stopped = True, False
        self._latest, self._latest_start = b"".join(blocks), offset
        return self._latest[:size]

    def checked_size(self) -> int:
        """Decompress all of an archive first, as only the checksum at its end can show damage."""
        if self._size is None:
            limit, size = max(FREE_EXPANSION_BYTES, MAX_EXPANSION * self.status.st_size), 0
            while size <= limit and (block := self.read(size, 1 << 20)):
                size += len(block)
            if size > limit:
                raise Unreadable(
                    f"The file expands to more than {MAX_EXPANSION} times its size, as no log does."
                )
            self._size = size
        return self._size

    def refuse_if_cut_short(self) -> None:
        if self.is_cut_short:
            raise Unreadable("The compressed data stops early. What it holds was read.")

    def passes(self, mark: Mark) -> bool:
        """A live log is not compared in full at every run. It is once it does more than grow."""
        earlier = (stamp.split(":") for stamp in mark.seen_as)
        has_grown = not self.is_archive and any(
            inode == str(self.status.st_ino) and int(size) < self.status.st_size
            for inode, size, _ in earlier
        )
        return super().passes(mark) and (has_grown or self.is_unedited(mark))


# How far a log has been read

Key = TypeVar("Key")


class Mark(NamedTuple):
    """What a log is known by, so that it is carried on with whatever has become of its name."""

    id: int | None
    head: str  # a digest of its first line
    opening: str  # and of its first kilobyte, if that is known
    offset: int  # up to which it has been read
    cut: int  # the bytes after that, of a last record that was rejected as cut short
    tail: str  # a digest of the bytes just before the end of those
    checksum: int | None  # the CRC-32 of all before the offset, if that is known
    seen_as: Sequence[str]  # the stamps of the files that held it

    @property
    def end(self) -> int:
        return self.offset + self.cut


class Marks(Generic[Key]):
    """Files marks by their logs' starts, since thousands of logs may share a first line."""

    def __init__(self) -> None:
        self._marks: dict[Key, Mark] = {}
        self._by_start: dict[str, dict[Key, None]] = defaultdict(dict)  # ordered sets
        # By first line, the lengths of the starts that are shorter than an opening.
        self._lengths: dict[str, set[int]] = defaultdict(set)

    def __getitem__(self, key: Key) -> Mark:
        return self._marks[key]

    def __setitem__(self, key: Key, mark: Mark) -> None:
        if key in self._marks:
            del self._by_start[self._start_of(self._marks[key])][key]
        self._marks[key] = mark
        self._by_start[self._start_of(mark)][key] = None
        if mark.end < OPENING_BYTES:
            self._lengths[mark.head].add(mark.end)

    def find(self, content: Content) -> Key | None:
        """Give the key of the mark that is furthest along this log."""
        head = content.head
        lengths = (OPENING_BYTES, *self._lengths[head])
        starts = {head, *(head + digest(content.sample[:length]) for length in lengths)}
        keys = [key for start in sorted(starts) for key in self._by_start.get(start, ())]
        keys.sort(key=lambda key: self._marks[key].end, reverse=True)
        return next((key for key in keys if content.passes(self._marks[key])), None)

    @staticmethod
    def _start_of(mark: Mark) -> str:
        is_all_in_tail = 0 < mark.end < OPENING_BYTES
        return mark.head + (mark.tail if is_all_in_tail else mark.opening)


def turn_of(name: str, first_end: int, is_corrected: bool) -> tuple[bool, int, str]:
    """Give what logs are sorted by, to be read.

    One that is to replace jobs goes before any uncorrected copy. Then a log follows the one that it
    carries on from, and a rotated log's name is the live one's with more added.
    """
    return not is_corrected, first_end, name + "~" * bool(first_end)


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


# HTCondor's PER_JOB_HISTORY_DIR

MAX_AD_BYTES = 2 << 20  # past the limit of a record, so that a longer ad is rejected
# A file must stay for this long, or an outage of the portal would lose it.
JOB_FILES_STAY = 7 * DAY
EMPTIED = (
    "Something else empties this folder, so the jobs of files that go between two runs are lost. "
    "HTCondor-CE's APEL script does that every hour. Give the schedd's history instead."
)


def job_file_batches(
    folder: Path, names: Iterable[str], complete_until: int, bookmark: Bookmark
) -> Iterator[Batch]:
    """Give the ads of the files that came after the bookmark, joined as in a schedd's history.

    A file is dated by its last change of status, which no copy or move can set back.
    `complete_until` is that of the listing which gave the names.
    """
    files = sorted(_dated(folder, names))
    since = bookmark.get("since", 0)
    # Then a clock is wrong, or more files are wanted. Deleting old files hides no recent one.
    has_gap = any(
        count > bookmark.get(name, count) for name, count in _counts_before(files, since).items()
    )
    start = 0 if has_gap else bisect_left(files, (since,))
    watch = _watch(files, bookmark)
    ads = bytearray()
    for done, (changed, name, _) in enumerate(files[start:], start + 1):
        ads += _ad(folder / name)
        if len(ads) >= PIECE_BYTES or done == len(files):
            # The next file may have the same date.
            since = min(changed + (done == len(files)), complete_until)
            after = {"since": since, **_counts_before(files, since), **watch}
            yield Batch(bytes(ads), after, done - start, len(files) - start)
            ads.clear()
    after = {"since": since, **_counts_before(files, since), **watch}
    if bookmark and start == len(files) and after != bookmark:
        yield Batch(b"", after, 1, 1)


def is_emptied(bookmark: Bookmark) -> bool:
    """Say so for a day, or it would show only in the one run after each emptying."""
    return time.time() < bookmark.get("emptied", 0) + DAY


def _counts_before(files: list[tuple[int, str, int]], since: int) -> dict[str, int]:
    earlier = bisect_left(files, (since,))
    return {"earlier": earlier, "recent": earlier - bisect_left(files, (since - DAY * 10**9,))}


def _watch(files: list[tuple[int, str, int]], bookmark: Bookmark) -> Bookmark:
    """Note the newest file, and the time if the one that was noted before has gone too young."""
    now, watch = int(time.time()), {"emptied": bookmark.get("emptied", 0)}
    names = (digest(os.fsencode(name)) for _, name, _ in reversed(files))
    if bookmark.get("written", 0) > now - JOB_FILES_STAY and bookmark["newest"] not in names:
        watch["emptied"] = now
    for _, name, written in files[-1:]:
        watch |= {"newest": digest(os.fsencode(name)), "written": max(written, 0)}
    return watch


def _dated(folder: Path, names: Iterable[str]) -> Iterator[tuple[int, str, int]]:
    """Give each file's date, its name, and the second in which it was written."""
    for name in names:
        with suppress(FileNotFoundError):  # it was cleared away since it was listed
            status = os.lstat(f"{folder}/{name}")
            yield status.st_ctime_ns, name, int(status.st_mtime)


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
    "--local",  # in a federation, the other clusters' jobs are other sites'
    "--parsable2",
    "--state=BF,CA,CD,DL,F,NF,OOM,PR,RQ,RS,RV,TO",  # so a job is in the window of its end alone
    "--format=JobID,User,Submit,Start,End,Elapsed,TotalCPU,Partition,NCPUS,NNodes,NodeList,"
    "AllocTRES,MaxRSS,MaxVMSize,State",
]
# With times in epoch seconds, the source's time zone does not matter.
SACCT_ENVIRONMENT = {"TZ": "UTC", "SLURM_TIME_FORMAT": "%s"}
SACCT_WINDOW = 6 * HOUR
SACCT_OVERLAP = HOUR
# Slurm lists a killed job as ended before its steps have reported their CPU time.
SACCT_DELAY = 180
SACCT_JOB = re.compile(rb"^[\d_+]+\|", re.MULTILINE)


def sacct_batches(bookmark: Bookmark, first_days: int) -> Iterator[Batch]:
    """Give the jobs that ended after the bookmark, or a little before it.

    slurmctld holds records back while slurmdbd is away, so once a day the run starts a day earlier.
    """
    now = int(time.time()) - SACCT_DELAY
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
    return _output(SACCT + window, SACCT_ENVIRONMENT)


def _output(command: list[str], settings: dict[str, str]) -> bytes:
    try:
        run = subprocess.run(
            command, env=os.environ | settings, capture_output=True, timeout=COMMAND_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unreadable(f"It cannot be run: {error}") from error
    if run.returncode or b"error:" in run.stderr:
        cause = (run.stderr or run.stdout[:1000]).decode(errors="replace").strip()
        raise Unreadable(f"It failed: {cause}")
    return run.stdout


# The inventory

MACHINE_ATTRIBUTES = [
    *("MyType", "Machine", "TotalCpus", "TotalMemory", "TotalGPUs", "OpSysAndVer", "CondorVersion"),
    *("ApelScaling", "ApelSpecs", "cs_host_id", "group_name", "cloud_name"),
]
ONLY_WHAT_IS_READ = [
    "-attributes",
    ",".join(MACHINE_ATTRIBUTES),
    "-constraint",
    "DynamicSlot =!= true",
]
INVENTORY_COMMANDS = {
    "slurm": [["scontrol", "-o", "show", "nodes"], ["scontrol", "-o", "show", "partitions"]],
    "htcondor": [["condor_status", "-long", *ONLY_WHAT_IS_READ]],
}
INVENTORY_ENVIRONMENT = {"SCONTROL_LOCAL": "1"}  # not the other clusters of a federation


def inventory(log_format: str) -> bytes:
    """List the nodes of the source's batch system or, on a CE, of the one that this host has."""
    installed = [name for name, lines in INVENTORY_COMMANDS.items() if shutil.which(lines[0][0])]
    systems = [log_format] if log_format in INVENTORY_COMMANDS else installed
    if len(systems) != 1:
        raise Unreadable("This host must have either scontrol or condor_status.")
    return b"".join(_output(line, INVENTORY_ENVIRONMENT) for line in INVENTORY_COMMANDS[systems[0]])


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

ARC_ROWS_A_PIECE = 4000


class Run:
    def __init__(self, portal: Portal) -> None:
        self._portal = portal
        self._state = portal.ask("positions/")
        self._format = self._state["format"]
        self._marks: Marks[int] = Marks()
        self._unchanged = {stamp: log for log in self._state["logs"] for stamp in log["stamps"]}
        for log in self._state["logs"]:
            self._note(log)
        self.errors: list[str] = []
        self.counts = dict.fromkeys(("added", "ce_records", "rejected"), 0)

    def ship(self, patterns: Iterable[str], first_days: int) -> None:
        listing = Listing(self._format)
        for pattern in patterns:
            with self._noting_errors(pattern):
                if pattern == "sacct":
                    self._send_batches(pattern, sacct_batches(self._bookmark(pattern), first_days))
                elif self._format.startswith("arc"):
                    self._ship_databases(pattern)
                else:
                    listing.add_pattern(pattern)
        self._ship_logs(listing.files)
        for folder, names in listing.job_files.items():
            with self._noting_errors(folder):
                bookmark = self._bookmark(folder)
                batches = job_file_batches(Path(folder), names, listing.complete_until, bookmark)
                self._send_batches(folder, batches)
                if is_emptied(self._bookmark(folder)):
                    raise Unreadable(EMPTIED)

    def ship_inventory(self) -> None:
        if self._state.get("wants_inventory"):
            with self._noting_errors("The inventory"):
                self._portal.send("inventory/", inventory(self._format))

    def _ship_databases(self, pattern: str) -> None:
        listing = Listing(self._format)
        listing.add_pattern(pattern)
        if not (paths := arc_databases(listing.files, [pattern])):
            raise Unreadable(NO_ARC_DATABASE)
        for path in paths:
            with self._noting_errors(path):
                batches = arc_batches(Path(path), self._bookmark(path), ARC_ROWS_A_PIECE)
                self._send_batches(path, (_as_lines(Path(path), batch) for batch in batches))

    def _ship_logs(self, files: dict[str, Path]) -> None:
        turns = {}
        for name, path in files.items():
            # One that was rotated since it was listed is found by the next run, under its new name.
            with self._noting_errors(name), suppress(FileNotFoundError):
                is_corrected = name in self._state["corrected"]
                if is_corrected or not self._is_unchanged(name, stamp_of(path.stat())):
                    with open_content(path) as log:
                        if log.sample:
                            turns[name] = turn_of(name, log.first_end(self._format), is_corrected)
        for name in sorted(turns, key=turns.__getitem__):
            with self._noting_errors(name), suppress(FileNotFoundError):
                self._send_log(name, files[name])

    def _is_unchanged(self, name: str, stamp: str) -> bool:
        """A piece with no bytes tells the portal a log's new name."""
        log = self._unchanged.get(stamp)
        if log and stamp == log["seen_as"][-1] and name != log["name"]:
            query = {"file": log["id"], "sample": 0, "offset": 0, "is_last": True, "stamp": stamp}
            self._send("logs/", b"", name=name, **query)
        return log is not None

    def _send_log(self, name: str, path: Path) -> None:
        """Send the log's sample, the tail before an offset, and a piece from there.

        The portal then names the next offset, until it wants no more.
        """
        with open_content(path) as log:
            log.checked_size()
            file = self._marks.find(log)
            offset = 0 if file is None else self._marks[file].offset
            while log.sample and offset is not None:
                before = min(offset, TAIL_BYTES)
                data = log.read(offset - before, before + PIECE_BYTES)
                query = {
                    **({} if file is None else {"file": file}),
                    "sample": len(log.sample),
                    "offset": offset,
                    "is_last": len(data) < before + PIECE_BYTES,
                    "has_stopped": log.has_stopped,
                    "is_cut_short": log.is_cut_short,
                    "stamp": log.stamp,
                }
                reply = self._send("logs/", log.sample + data, name=name, **query)
                if reply["next_offset"] == offset:
                    raise Unreadable(f"The portal stays at byte {offset}.")
                file, offset = self._note(reply["log"]), reply["next_offset"]
            log.refuse_if_cut_short()

    def _note(self, log: dict[str, Any]) -> int:
        self._marks[log["id"]] = Mark._make(log[field] for field in Mark._fields)
        return log["id"]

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
        except (Unreadable, OSError) as error:
            fault = f"{name}: {getattr(error, 'strerror', None) or error}"
            self.errors.append(fault.encode(errors="backslashreplace").decode())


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
        if settings.get("inventory") is True:
            run.ship_inventory()
        run.ship(patterns, first_days)
        report = {"faults": [error[:1000] for error in run.errors[:20]], "checksum": checksum()}
        portal.ask("reports/", json.dumps(report).encode())
    except (Stopped, Unreadable) as error:
        return str(error)
    sys.stdout.write(json.dumps(run.counts) + "\n")
    return "\n".join(run.errors) or None


if __name__ == "__main__":
    sys.exit(main())
