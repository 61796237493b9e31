"""Clones of the project, for the tests that build and install it."""

import os
import shutil
import subprocess

from tests.processes import ROOT


def git(folder, *arguments, **environment):
    author = ("-c", "user.name=robot", "-c", "user.email=robot@example.org")
    command = ["git", *author, "-c", "commit.gpgsign=false", *map(str, arguments)]
    return subprocess.check_output(command, cwd=folder, env=os.environ | environment, text=True)


def clone_working_tree(folder):
    """A clone whose last commit, on the branch `tested`, has the uncommitted work too."""
    git(ROOT, "clone", "--quiet", "--no-checkout", ".", folder)
    git(folder, "symbolic-ref", "HEAD", "refs/heads/tested")
    git(folder, "reset", "--quiet", "--soft", git(ROOT, "rev-parse", "HEAD").strip())
    for name in git(ROOT, "ls-files", "-z", "-co", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message=Test")
    return folder
