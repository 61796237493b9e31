from contextlib import closing

import pytest

from tests.processes import Portal
from tests.system.examples import write_sample_logs
from tests.system.servers import Postgres, Redis


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres()) as server:
        yield server


@pytest.fixture
def redis(tmp_path):
    with closing(Redis(tmp_path)) as server:
        yield server


@pytest.fixture(scope="session")
def migrated(postgres, tmp_path_factory):
    """A database to copy, which is far quicker than migrating another."""
    url = postgres.new_database()
    Portal(tmp_path_factory.mktemp("migrated"), DATABASE_URL=url).run("migrate", "--skip-checks")
    return url


@pytest.fixture
def portal(tmp_path, postgres, migrated, redis):
    """A portal on PostgreSQL and Redis, not yet started."""
    url = postgres.new_database(migrated)
    with Portal(tmp_path, DATABASE_URL=url, REDIS_URL=redis.url) as portal:
        yield portal


@pytest.fixture(scope="session")
def few_logs(tmp_path_factory):
    return write_sample_logs(tmp_path_factory.mktemp("logs"), 3_000)


@pytest.fixture(scope="session")
def many_logs(tmp_path_factory):
    """Enough that an ingest commits many times, and can be caught part way."""
    return write_sample_logs(tmp_path_factory.mktemp("logs"), 100_000)
