"""A source may name a schedd's whole spool folder."""

import pytest

from accounting.ingest.runs import read_source
from accounting.models import LogSource
from tests.accounting.sources.ads import write_spool


@pytest.fixture
def read(site, logs):
    write_spool(logs / "spool")

    def read(pattern):
        fields = {"name": "CE", "format": "htcondor", "paths": f"{logs}{pattern}"}
        return read_source(LogSource.objects.create(site=site, **fields))

    return read


@pytest.mark.parametrize("pattern", ["", "/spool", "/spool/*"])
def test_neither_the_daemons_state_nor_users_files_are_read(read, pattern):
    counts, errors = read(pattern)
    assert (counts.read, counts.added, errors) == (2, 2, [])


def test_the_queue_is_refused_where_it_is_named(read):
    (error,) = read("/spool/job_queue.log").errors
    assert "This is the state of a daemon" in error
