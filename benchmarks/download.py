"""How fast the CRR is downloaded, and how much an ingest on the same machine slows it.

The rate is compared with a view that returns the same bytes from memory, on the same server and
in alternating rounds. Needs wrk.
"""

import argparse
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

from portal.console.demo.sample_logs import DAY, write_logs
from tests.processes import Portal, wait_until
from tests.sample_logs import draw_usual_jobs

DOWNLOAD = "/crr/EXAMPLE-SITE.json"
CONSTANT = "/constant"
CONNECTIONS = 8
LEAST_RATE_RATIO = 0.7
MOST_LATENCY_RATIO = 3

# The constant view exists only in this server, and comes first so that routing favours it.
SERVER = """
from django.core.management import call_command
from django.http import HttpResponse
from django.urls import path
from crr.services.publishing import export
from portal.console.demo.crr import load
from portal.urls import urlpatterns

site = Site.objects.create(name="EXAMPLE-SITE")
load(site)
content = export(site).encode()
urlpatterns.insert(0, path("constant", lambda request: HttpResponse(content, "application/json")))
call_command("serve", bind="127.0.0.1:{port}")
"""


class Measurement(NamedTuple):
    requests_per_second: float
    p99_milliseconds: float


def start_wrk(url: str, seconds: int) -> subprocess.Popen[str]:
    command = ["wrk", "--latency", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=60s", url]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def result_of(wrk: subprocess.Popen[str]) -> Measurement:
    report = wrk.communicate()[0]
    rate = re.search(r"Requests/sec:\s+([\d.]+)", report)
    p99 = re.search(r"99%\s+([\d.]+)(us|ms|s)", report)
    if not (rate and p99) or "Non-2xx" in report or "Socket errors" in report:
        raise SystemExit(f"wrk met errors:\n{report}")
    return Measurement(float(rate[1]), float(p99[1]) * {"us": 0.001, "ms": 1, "s": 1000}[p99[2]])


def measure_idle(portal: Portal, rounds: int, seconds: int) -> list[Measurement]:
    """Give the medians for the constant view and for the download."""
    samples: dict[str, list[Measurement]] = {CONSTANT: [], DOWNLOAD: []}
    for _ in range(rounds):
        for route, results in samples.items():
            results.append(result_of(start_wrk(portal.url + route, seconds)))
    return [Measurement(*map(median, zip(*results, strict=True))) for results in samples.values()]


def measure_during_ingest(portal: Portal, logs: Path) -> Measurement:
    wrk = start_wrk(portal.url + DOWNLOAD, seconds=DAY)
    try:
        portal.run("accounting_ingest", "--benchmark=HEPSPEC=12", "--site=EXAMPLE-SITE", logs)
    finally:
        wrk.send_signal(signal.SIGINT)  # wrk then reports on the time so far
    return result_of(wrk)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1_000_000, help="in the ingest")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=3, help="for each view in a round")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        logs, now = Path(folder, "logs"), int(time.time())
        write_logs(logs, draw_usual_jobs(Random(1), options.jobs, range(now - 60 * DAY, now)))
        portal = Portal(Path(folder, "portal"), PORTAL_LOG_LEVEL="CRITICAL")
        portal.run("migrate")
        script = SERVER.format(port=portal.port)
        portal.servers.append(portal.spawn("shell", "-c", script, stdout=subprocess.DEVNULL))
        with portal:
            wait_until(lambda: portal.get("/healthz").ok)
            constant, idle = measure_idle(portal, options.rounds, options.seconds)
            busy = measure_during_ingest(portal, logs)

    print(f"{'':44}{'requests/s':>12}{'p99 (ms)':>10}")
    for label, (rate, p99) in {
        "Constant view": constant,
        "CRR download": idle,
        f"CRR download, ingesting {options.jobs:,} jobs": busy,
    }.items():
        print(f"{label:44}{rate:12,.0f}{p99:10.1f}")
    rate_ratio = idle.requests_per_second / constant.requests_per_second
    latency_ratio = busy.p99_milliseconds / idle.p99_milliseconds
    print(f"Rate against the constant view: {rate_ratio:.0%} (at least {LEAST_RATE_RATIO:.0%})")
    print(f"p99 during the ingest: {latency_ratio:.1f} times idle (at most {MOST_LATENCY_RATIO})")
    raise SystemExit(rate_ratio < LEAST_RATE_RATIO or latency_ratio > MOST_LATENCY_RATIO)


if __name__ == "__main__":
    main()
