"""Which files a log source's paths name."""

import os
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from accounting.domain.paths import fixed_part
from accounting.sources.shipper.script import JOB_FILE

JobFiles = defaultdict[str, set[str]]  # the names in each folder


def matches(pattern: str) -> list[Path]:
    base = fixed_part(pattern)
    if base == Path(pattern):
        return [base] if base.exists() else []
    # Like a shell, take ** that is not a whole piece for a single star.
    parts = (p if p == "**" else _single_stars(p) for p in Path(pattern).relative_to(base).parts)
    return sorted(path for path in base.glob("/".join(parts)) if not path.name.startswith("."))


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
        elif entry.name.startswith("."):
            continue
        elif entry.is_dir(follow_symlinks=False) or Path(entry).is_file():
            yield from files_under(Path(entry), job_files)
