import pytest

from tests.accounting.publishing.broker import make_identity
from tests.accounting.publishing.helpers import Apel, Server, choose


@pytest.fixture
def site(site):
    return choose(site)


@pytest.fixture
def server(site):
    return Server()


@pytest.fixture
def apel(site):
    return Apel()


@pytest.fixture(scope="session")
def host_identity(tmp_path_factory):
    return make_identity(tmp_path_factory.mktemp("host"), "host")


@pytest.fixture(scope="session")
def broker_identity(tmp_path_factory):
    return make_identity(tmp_path_factory.mktemp("broker"), "broker")
