"""The shipper as a host runs it, over TLS against a served portal, with faults on the way."""

import gzip
import json
import os
import signal
from random import Random

import pytest

from tests.accounting.ingest.helpers import AROUND_OCTOBER
from tests.processes import process_tree, wait_until
from tests.sample_logs import draw_usual_jobs, write_logs
from tests.shipping import Host, TlsProxy

pytestmark = pytest.mark.system

JOBS = 16_000  # several pieces


def test_kills_a_lost_reply_and_rotation_lose_and_double_nothing(portal, tmp_path):
    logs, jobs = tmp_path / "logs", list(draw_usual_jobs(Random(1), JOBS, AROUND_OCTOBER))
    totals = write_logs(tmp_path / "reference", jobs)
    write_logs(logs, jobs[:-1000])
    portal.env["PORTAL_PROXY_COUNT"] = "1"
    portal.serving("web")
    with TlsProxy(portal, tmp_path) as proxy:
        host = Host(portal, proxy, tmp_path, "lsf", [logs])

        def stored():
            return portal.sql("SELECT count(*) FROM accounting_job")

        def kill_the_portal():
            for pid in process_tree(portal.servers[-1].pid):
                os.kill(pid, signal.SIGKILL)

        assert "certificate verify failed" in host.ship(ca="").stderr

        proxy.instead_of_replying(to="lsb.acct&", do=lambda: None)
        assert "no proper answer" in host.ship().stderr
        assert (after_lost_reply := stored()) > 0

        proxy.instead_of_replying(to="lsb.acct&", do=lambda: host.process.kill())
        assert host.ship().returncode == -signal.SIGKILL
        assert stored() > after_lost_reply

        write_logs(logs, jobs[-1000:-500])
        (logs / "lsb.acct.1.gz").write_bytes(gzip.compress((logs / "lsb.acct").read_bytes(), 1))
        (logs / "lsb.acct").unlink()
        write_logs(logs, jobs[-500:])

        # The piece is under way, and waits for the jobs' table, when the portal dies.
        with portal.connect() as holder:
            holder.cursor().execute("LOCK accounting_job IN SHARE MODE")
            process = host.start()
            wait_until(lambda: portal.sql("SELECT count(*) FROM pg_locks WHERE NOT granted"))
            kill_the_portal()
        assert "no proper answer" in process.communicate()[1]
        portal.stop()

        portal.serving("web")
        assert host.ship().returncode == 0
        assert json.loads(host.ship().stdout) == {"added": 0, "ce_records": 0, "rejected": 0}

    grid_jobs = sum(total["jobs"] for key, total in totals.items() if "local" not in key)
    assert (stored(), portal.sql("SELECT count(identity_id) FROM accounting_job")) == (
        JOBS,
        grid_jobs,
    )
    wall = sum(total["wall"] for total in totals.values())
    assert portal.sql("SELECT sum(wall_duration) FROM accounting_job") == wall
    assert portal.sql("SELECT sum(duplicates + rejected) FROM accounting_logfile") == 0
