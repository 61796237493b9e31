"""Each commit's build is newer than the last, however it is made."""

import os
import re
import subprocess
import sys

import pytest
from packaging.version import Version

from portal import version
from tests.processes import ROOT
from tests.repository import clone_working_tree, git

pytestmark = pytest.mark.system


@pytest.fixture
def clone(tmp_path):
    return clone_working_tree(tmp_path / "clone")


def commit(clone, at):
    git(clone, "commit", "--quiet", "--allow-empty", "--message=Next", GIT_COMMITTER_DATE=at)
    return Version(version.of_source(clone))


def test_pip_upgrades_from_a_wheel_a_clone_and_a_git_url(clone, tmp_path):
    def pip(*arguments):
        command = [sys.executable, "-m", "pip", "--python", python, "--quiet", *arguments]
        subprocess.run([*command, "--no-deps"], check=True)

    def wheel():
        pip("wheel", "--wheel-dir", tmp_path / "wheels", clone)
        return ["--upgrade", "--no-index", "--find-links", tmp_path / "wheels", "site-portal"]

    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    python = tmp_path / "venv/bin/python"
    ask = [python, "-I", "-c", "from portal import version; print(version.running())"]
    for source in (lambda: [clone], wheel, lambda: [f"git+file://{clone}"]):
        expected = commit(clone, "2040-01-01T00:00:00Z")
        pip("install", "--no-compile", *source())
        assert Version(subprocess.check_output(ask, text=True)) == expected


def test_versions_rise_within_a_second_over_midnight_and_after_a_wrong_clock(clone):
    times = ["2040-01-09T23:59:59Z"] * 2 + ["2040-01-10T00:00:00Z", "2001-01-01T00:00:00Z"]
    versions = [Version("0.1.0"), *(commit(clone, at) for at in times)]
    releases = [each.release for each in versions]  # the commit's id must not be what decides
    assert releases == sorted(set(releases))
    count, short_id = git(clone, "rev-list", "--count", "HEAD"), git(clone, "rev-parse", "HEAD")[:7]
    assert versions[-1] == Version(f"2040.1.10.0.{int(count)}+g{short_id}")


def test_a_shallow_clone_and_an_export_of_a_later_commit_are_newer(clone, tmp_path):
    earlier = commit(clone, "2040-01-01T00:00:00Z")
    commit(clone, "2040-01-01T00:00:01Z")
    git(tmp_path, "clone", "--quiet", "--depth=1", f"file://{clone}", "shallow")
    git(clone, "archive", "--prefix=export/", "--output", tmp_path / "export.tar", "HEAD")
    subprocess.run(["tar", "--extract", "--file", tmp_path / "export.tar"], cwd=clone, check=True)
    assert Version(version.of_source(tmp_path / "shallow")) > earlier
    assert Version(version.of_source(clone / "export")) == Version("2040.1.1.1.0") > earlier


def test_each_uncommitted_edit_is_newer_and_says_so(clone):
    versions = [Version(version.of_source(clone))]
    for moment in (3e9, 3e9 + 1):
        (clone / "crr/views.py").write_text("")
        os.utime(clone / "crr/views.py", (moment, moment))
        versions.append(Version(version.of_source(clone)))
    assert versions == sorted(set(versions))
    assert [each.local.endswith(".edited") for each in versions] == [False, True, True]


def test_what_the_containerfile_copies_has_the_commits_version(clone, tmp_path):
    lines = re.findall(r"^COPY ([^-].*) \S+$", (ROOT / "deploy/Containerfile").read_text(), re.M)
    (tmp_path / "src").mkdir()
    subprocess.run(["cp", "-r", *" ".join(lines).split(), tmp_path / "src"], cwd=clone, check=True)
    assert version.of_source(tmp_path / "src") == version.of_source(clone)
