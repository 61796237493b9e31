"""The files that a source's paths name at this moment."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import attrgetter
from pathlib import Path

from accounting.domain.paths import fixed_part, is_within
from accounting.models import LogSource, log_folders
from accounting.sources.files.following import Log
from accounting.sources.shipper.script import JOB_FILE, is_spool_state
from portal.core.text import storable

OUTSIDE = "leads outside the folders that PORTAL_LOG_FOLDERS allows."

JobFiles = defaultdict[str, set[str]]  # the names in each folder


class Listing:
    """Lists the source's own paths or, if they are given, these `paths` wherever they lie."""

    def __init__(self, source: LogSource, paths: Iterable[Path] | None = None) -> None:
        self.logs: list[Log] = []
        self.job_files: JobFiles = defaultdict(set)
        self.errors: list[str] = []
        self._has_job_files = source.format == "htcondor"
        if paths is None:
            for pattern in source.patterns:
                self._add_confined(pattern)
        else:
            # A per-job file that is named here is read as a log, as it may be older than any other.
            files = self._files_under([path.absolute() for path in paths], self.job_files)
            self.logs = list(map(_log_at, files))

    def _add_confined(self, pattern: str) -> None:
        """Add what a pattern names within the allowed folders, which may have changed."""
        folders = log_folders()
        if not is_within(fixed_part(pattern), folders):
            self.errors.append(f"{storable(pattern)}: This {OUTSIDE}")
            return
        job_files: JobFiles = defaultdict(set)
        try:
            found = matches(pattern)
            others = self._without_job_files(found, job_files)
            inside = [path for path in others if is_within(path, folders)]
            logs = list(map(_log_at, self._files_under(inside, job_files)))
        except OSError as error:
            self.errors.append(f"{storable(error.filename or pattern)}: {error.strerror}")
            return
        allowed = [log for log in logs if is_within(log.path, folders)]
        allowed_folders = [name for name in job_files if is_within(Path(name), folders)]
        self.logs += allowed
        for name in allowed_folders:
            self.job_files[name] |= job_files[name]
        if not found:
            self.errors.append(
                f"{storable(pattern)}: There is no such file or folder, or it cannot be listed."
            )
        elif (inside, allowed, allowed_folders) != (others, logs, list(job_files)):
            # The link is not named, as names are data too.
            self.errors.append(f"{storable(pattern)}: A link here {OUTSIDE}")

    def _files_under(self, paths: list[Path], job_files: JobFiles) -> list[Path]:
        set_aside = job_files if self._has_job_files else None
        return [file for path in paths for file in files_under(path, set_aside)]

    def _without_job_files(self, paths: list[Path], job_files: JobFiles) -> list[Path]:
        others = []
        for path in paths:
            folder, _, name = str(path).rpartition("/")
            if self._has_job_files and JOB_FILE.fullmatch(name):
                job_files[folder].add(name)
            else:
                others.append(path)
        return others


def _log_at(path: Path) -> Log:
    return Log(Path(os.path.realpath(path)), storable(path))


def matches(pattern: str) -> list[Path]:
    base = fixed_part(pattern)
    if base == Path(pattern):
        return [base] if base.exists() else []
    # Like a shell, take ** that is not a whole piece for a single star.
    parts = (p if p == "**" else _single_stars(p) for p in Path(pattern).relative_to(base).parts)
    return sorted(path for path in base.glob("/".join(parts)) if not _is_left_out(path))


def _is_left_out(path: Path) -> bool:
    return path.name.startswith(".") or is_spool_state(path)


def _single_stars(part: str) -> str:
    while "**" in part:
        part = part.replace("**", "*")
    return part


def files_under(path: Path, job_files: JobFiles | None = None) -> Iterator[Path]:
    """Give a file itself, or those in a folder and its subfolders.

    Hidden files are left out, as rsync writes into them. Links to folders are not followed. With
    `job_files`, HTCondor's per-job files are put there instead, at a tenth of the cost.
    """
    if not path.is_dir():
        yield path
        return
    folder = str(path)
    for entry in sorted(os.scandir(folder), key=attrgetter("name")):
        if job_files is not None and JOB_FILE.fullmatch(entry.name):
            job_files[folder].add(entry.name)
        elif _is_left_out(Path(entry)):
            continue
        elif entry.is_dir(follow_symlinks=False) or Path(entry).is_file():
            yield from files_under(Path(entry), job_files)
