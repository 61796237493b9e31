import os
import shutil
import sys
from contextlib import closing

import pytest

from tests.manual.host import Host, build_image
from tests.repository import clone_working_tree
from tests.system.conftest import few_logs  # noqa: F401
from tests.upgrade.releases import RELEASES


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    assert os.geteuid() == 0, "These tests start a container, for which they need root."
    folder = tmp_path_factory.mktemp("image")
    build_image(folder / "root", clone_working_tree(folder / "clone"), [RELEASES[-1], "tested"])
    yield folder / "root"
    shutil.rmtree(folder)


@pytest.fixture
def host(image, tmp_path):
    with closing(Host(image, tmp_path / "host")) as host:
        yield host
        # pytest shows it if the test has failed.
        sys.stderr.write(host.attempt("journalctl --unit 'site-portal*' --lines 100").stdout)
    shutil.rmtree(host.root)
