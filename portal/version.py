"""The portal's version, such as 2026.12.31.93005.120+g1a2b3c4. Each commit's is higher.

It is the date and time of the newest change, the number of commits, and the commit. The time
orders shallow clones and exports, which cannot count; the number orders commits of one second.

The build runs this file by itself, so it imports only the standard library.
"""

import subprocess
import time
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGED = ("portal", "crr", "accounting", "cloudsched", "templates", "pyproject.toml")


@cache
def running() -> str:
    """Give the version that was installed or, in a clone, that of the source."""
    installed = next(iter(distributions(name="site-portal", path=[str(ROOT)])), None)
    return installed.version if installed else of_source(ROOT)


def of_source(root: Path) -> str:
    try:
        commits = _git(root, "rev-list", "--timestamp", "HEAD").split()
        status = _git(root, "status", "--porcelain", "-z", "--no-renames", "-uall", *PACKAGED)
    except (OSError, subprocess.CalledProcessError):
        # With no history, go by the files. An export dates each by its commit.
        paths = (path for name in PACKAGED for path in (root / name, *root.glob(f"{name}/**/*")))
        return f"{_newest(_dates(paths))}.0"
    committed = list(map(int, commits[::2]))
    edited = [root / entry[3:] for entry in status.split("\0") if entry]
    label = f"g{commits[1][:7]}{'.edited' if edited else ''}"
    return f"{_newest([*committed, *_dates(edited)])}.{len(committed)}+{label}"


def _git(root: Path, *arguments: str) -> str:
    # Naming the repository lets root build in another user's clone, where it must write nothing.
    command = ["git", "--git-dir=.git", "--no-optional-locks", *arguments]
    return subprocess.check_output(command, cwd=root, stderr=subprocess.DEVNULL, text=True)


def _dates(paths: Iterable[Path]) -> list[float]:
    return [path.stat().st_mtime for path in paths if path.is_file() and path.suffix != ".pyc"]


def _newest(moments: Iterable[float]) -> str:
    parts = time.strftime("%Y %m %d %H%M%S", time.gmtime(max(moments))).split()
    return ".".join(str(int(part)) for part in parts)
