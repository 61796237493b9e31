"""Whether a log source's paths stay inside the folders that it may read."""

import os
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from portal.core.errors import Refusal

MAX_DESCENTS = 2


def check_descents(pattern: str) -> None:
    """Each ** walks again every folder that the one before it has found."""
    if Path(pattern).parts.count("**") > MAX_DESCENTS:
        raise Refusal(f"{pattern} has ** more than {MAX_DESCENTS} times. One finds every depth.")


def fixed_part(pattern: str) -> Path:
    """The start of a pattern, up to the first piece with a wildcard in it."""
    return Path(*takewhile(lambda part: not set(part) & set("*?["), Path(pattern).parts))


def is_within(path: Path, folders: Sequence[Path]) -> bool:
    """Whether this is a full path that lies in one of the folders once links are followed."""
    if not path.is_absolute() or "\0" in str(path):
        return False
    real = Path(os.path.realpath(path))
    return any(real.is_relative_to(os.path.realpath(folder)) for folder in folders)
