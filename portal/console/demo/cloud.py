"""Two cloud groups that share a project, with jobs that wait for different reasons.

Their endpoints are loopback ports on which nothing listens, and they are not polled. A third
group is scheduled: the portal boots, drains and deletes VMs on a simulated cloud.
"""

import json
import time
import zlib
from io import BytesIO
from typing import Any

from cloudsched.models import Group
from cloudsched.polling.domain.timetable import SIMULATED
from cloudsched.snapshots.importing import import_snapshot

Json = dict[str, Any]

_FLAVORS = [
    {"id": "1", "name": "c2-4gb", "cores": 2, "ram": 4096, "disk": 40},
    {"id": "2", "name": "c4-8gb", "cores": 4, "ram": 8192, "disk": 80},
    {"id": "3", "name": "c8-16gb", "cores": 8, "ram": 16384, "disk": 160, "swap": 4},
    {"id": "4", "name": "c16-64gb", "cores": 16, "ram": 65536, "disk": 320, "swap": 8},
]
_SHARED_PROJECT = {
    "authurl": "http://127.0.0.1:5001/v3",
    "region": "RegionOne",
    "project": "grid",
    "quota": {"cores": 400, "ram": 1_024_000, "instances": 100},
    "flavors": _FLAVORS,
}
_DEFAULTS = {"image": "alma9", "keep_alive": 900, "network": "private", "keyname": "operations"}
_CVMFS = "#cloud-config\npackages: [cvmfs]\n"


def load() -> None:
    now = int(time.time())
    snapshot = {"now": now, "groups": [_main_group(now), _second_group(now)]}
    import_snapshot(BytesIO(json.dumps(snapshot).encode()), "the example clouds")
    _add_simulated_group()


def _add_simulated_group() -> None:
    values = {"htcondor_fqdn": SIMULATED, "is_scheduled": True, "default_keep_alive": 30}
    values |= {"default_image": "alma9", "default_network": "private"}
    group, _ = Group.objects.get_or_create(values, name="example-simulated")
    group.add_join_file()
    group.clouds.get_or_create(name="simulated", cloud_type=SIMULATED)


def _main_group(now: int) -> Json:
    name = "example-cloud"
    squids = [
        {"id": f"squid-{n}", "name": f"squid-{n}", "flavor": "c4-8gb", "foreign": True}
        for n in (1, 2)
    ]
    campus = {
        **_SHARED_PROJECT,
        "name": "campus",
        "username": "example-robot",
        "cores_ctl": 320,
        "excluded_flavors": ["c2-4gb"],
        "vms": _vms(name, "campus", "c8-16gb", now, running=28, idle=2, error=1, manual=1) + squids,
    }
    partner = {
        "name": "partner",
        "priority": 10,
        "authurl": "http://127.0.0.1:5002/v3",
        "project": "guests",
        "username": "example-robot",
        "quota": {"cores": 128, "ram": 262_144, "instances": 40},
        "flavors": _FLAVORS[:3],
        "metadata": [{"name": "proxy.yaml", "priority": 5, "content": "#cloud-config\n"}],
        "vms": _vms(name, "partner", "c4-8gb", now, running=12, starting=3, unregistered=2),
    }
    burst = {
        "name": "burst",
        "priority": 20,
        "enabled": False,
        "cloud_type": "amazon",
        "authurl": "http://127.0.0.1:5003",
        "region": "eu-central-1",
        "spot_price": 0.12,
        "cores_ctl": 64,
        "flavors": [{"id": "m7i.2xlarge", "name": "m7i.2xlarge", "cores": 8, "ram": 32768}],
    }
    return {
        "name": name,
        "htcondor_fqdn": "127.0.0.1:9619",
        "defaults": _DEFAULTS,
        "aliases": {"on-site": ["campus"], "overflow": ["partner", "burst"]},
        "metadata": [{"name": "cvmfs.yaml", "content": _CVMFS}],
        "clouds": [campus, partner, burst],
        "jobs": [
            _jobs(34, 8, 16_000, now - 20_000, state="running"),
            _jobs(60, 8, 16_000, now - 5400),
            _jobs(120, 1, 2000, now - 3600, target_alias="overflow"),
            _jobs(6, 16, 60_000, now - 2700),
            _jobs(2, 32, 128_000, now - 86_400),
            _jobs(10, 1, 2000, now - 1800, instance_type="campus:c2-4gb"),
            _jobs(4, 1, 2000, now - 600, target_alias="onsite"),
        ],
    }


def _second_group(now: int) -> Json:
    name = "example-analysis"
    campus = {
        **_SHARED_PROJECT,
        "name": "campus",
        "username": "analysis-robot",
        "cores_ctl": 128,
        "vms": _vms(name, "campus", "c4-8gb", now, running=30, retiring=1),
    }
    return {
        "name": name,
        "htcondor_fqdn": "127.0.0.1:9620",
        "defaults": _DEFAULTS,
        "metadata": [{"name": "cvmfs.yaml", "content": _CVMFS}],
        "clouds": [campus],
        "jobs": [
            _jobs(120, 1, 2000, now - 9000, state="running"),
            _jobs(15, 8, 16_000, now - 1200),
            _jobs(40, 4, 8000, now - 900),
        ],
    }


def _vms(group: str, cloud: str, flavor: str, now: int, **counts: int) -> list[Json]:
    states = [state for state, count in counts.items() for _ in range(count)]
    return [
        {
            "id": f"{zlib.crc32(f'{group} {cloud} {number}'.encode()):08x}",
            "name": f"{group}--{cloud}--1--{number}",
            "flavor": flavor,
            "state": state,
            "since": now - (120 if state in ("starting", "unregistered") else 1500),
            "ran_job": state not in ("starting", "unregistered", "error"),
            "updater": "scheduler" if state == "retiring" else None,
        }
        for number, state in enumerate(states, start=1)
    ]


def _jobs(count: int, cores: int, ram: int, queued: int, **keys: str) -> Json:
    size = {"request_cpus": cores, "request_ram": ram, "request_disk": 10 * cores}
    return {"count": count, "user": "pilot@example.org", "queued": queued, **size, **keys}
