"""Which files a log source's paths name, and whether they stay inside the allowed folders."""

import os
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path


def fixed_part(pattern: str) -> Path:
    """The start of a pattern, up to the first piece with a wildcard in it."""
    return Path(*takewhile(lambda part: not set(part) & set("*?["), Path(pattern).parts))


def is_within(path: Path, folders: Sequence[Path]) -> bool:
    """Whether this is a full path that lies in one of the folders once links are followed."""
    if not path.is_absolute() or "\0" in str(path):
        return False
    real = Path(os.path.realpath(path))
    return any(real.is_relative_to(os.path.realpath(folder)) for folder in folders)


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


def files_under(path: Path) -> Iterator[Path]:
    """A file itself, or those in a folder and its subfolders.

    Hidden files are left out, as rsync writes into them. Links to folders are not followed.
    """
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        is_subfolder = child.is_dir() and not child.is_symlink()
        if not child.name.startswith(".") and (is_subfolder or child.is_file()):
            yield from files_under(child)
