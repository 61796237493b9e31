import socket

import pytest

from cloudsched.clients.ads import JOB_ATTRIBUTES
from cloudsched.clients.htcondor import drain, environment, read_pool
from portal.core.errors import Refusal

classad2 = pytest.importorskip("classad2")


def gathered(*texts):
    from cloudsched.clients.htcondor_query import gathered

    return gathered([classad2.ClassAd(text) for text in texts], JOB_ATTRIBUTES)


def test_requests_are_evaluated_and_requirements_are_not():
    [job] = gathered(
        """[GlobalJobId = "s#1.0"; QDate = 5; Requirements = group_name =?= "atlas";
            ImageSize = 2048;
            RequestMemory = ifThenElse(MemoryUsage =!= undefined, 1, ImageSize / 1024);
            RequestSwap = NoSuchAttribute; RequestDisk = 1 / "a"]"""
    )
    assert job == {
        "GlobalJobId": "s#1.0",
        "QDate": 5,
        "count": 1,
        "Requirements": 'group_name is "atlas"',
        "RequestMemory": 2,
        "RequestDisk": "error",
    }


def test_alike_jobs_are_gathered_under_the_earliest_date():
    jobs = gathered(
        '[GlobalJobId = "a"; QDate = 9; RequestCpus = 1]',
        '[GlobalJobId = "b"; QDate = 7; RequestCpus = 8]',
        '[GlobalJobId = "c"; QDate = 5; RequestCpus = 1]',
    )
    assert [(job["RequestCpus"], job["count"], job["QDate"]) for job in jobs] == [
        (1, 2, 5),
        (8, 1, 7),
    ]


def test_a_pool_that_is_down_is_named():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(Refusal, match=f"The collector at {address} is down"):
            read_pool(address, "", timeout_seconds=1, deadline_seconds=60)


def test_a_pool_that_hangs_is_given_up():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(Refusal, match="had not answered after 1 seconds"):
            read_pool(address, "", timeout_seconds=60, deadline_seconds=1)


def test_the_hosts_settings_and_secrets_do_not_reach_the_query(monkeypatch):
    for name in ("CONDOR_CONFIG", "_CONDOR_SEC_TOKEN_DIRECTORY", "HOME", "DATABASE_URL"):
        monkeypatch.setenv(name, "from-the-host")
    assert "from-the-host" not in environment("tokens", 1).values()


def test_a_drain_names_a_pool_that_is_down():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(Refusal, match=f"The collector at {address} is down"):
            drain(address, "", ['a"b'], timeout_seconds=1, deadline_seconds=60)
