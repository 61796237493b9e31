import subprocess
from types import SimpleNamespace

import pytest

from tests.processes import ROOT
from tests.upgrade.releases import RELEASES


@pytest.fixture(scope="session", params=RELEASES)
def release(request, tmp_path_factory):
    """A released commit, and a folder with its code."""
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.check_output(["git", "archive", request.param], cwd=ROOT)
    subprocess.run(["tar", "--extract", "--directory", folder], input=archive, check=True)
    return SimpleNamespace(commit=request.param, folder=folder)
