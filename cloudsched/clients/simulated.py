"""A cloud and an HTCondor pool that exist only in a file, for seeing the scheduler at work.

A few jobs arrive every ten minutes. A VM comes up, joins the pool, runs one job at a time, and
leaves the pool once it has been drained. Nothing is reached over the network.
"""

import fcntl
import json
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cloudsched.clients.ads import PoolAds
from cloudsched.domain.catalogue import IMAGE, KEY_PAIR, NETWORK
from cloudsched.domain.orders import BootOrder
from cloudsched.domain.readings import Catalogue, Listing, VmReading
from cloudsched.domain.snapshot import Flavor, Quota

FLAVOR = Flavor("1", "c2-4gb", cores=2, ram=4096, disk=40)
JOBS_PER_WAVE, WAVE_SECONDS, JOB_SECONDS = 6, 600, 90
BUILD_SECONDS, JOIN_SECONDS = 5, 15

Json = dict[str, Any]


@dataclass(frozen=True)
class Simulation:
    """One group's pool, and one of its clouds. It serves as the client of both."""

    path: Path
    cloud_id: int = 0

    def flavors(self) -> Listing[Flavor]:
        return Listing({FLAVOR.id: FLAVOR})

    def quota(self) -> Quota:
        return Quota(cores=8, instances=4)

    def catalogue(self, image_ids: Sequence[str]) -> Catalogue:
        names = {IMAGE: "alma9", NETWORK: "private", KEY_PAIR: "operations"}
        return Catalogue({kind: {f"{name}-id": name} for kind, name in names.items()})

    def vms(self) -> Listing[VmReading]:
        with self._state() as state:
            own = {vmid: vm for vmid, vm in state["vms"].items() if vm["cloud"] == self.cloud_id}
        return Listing({vmid: _reading(vm) for vmid, vm in own.items()})

    def boot(self, order: BootOrder) -> str:
        vm = {"name": order.name, "cloud": self.cloud_id, "booted": time.time()}
        with self._state() as state:
            state["vms"][vmid := secrets.token_hex(4)] = vm | {"busy_until": 0, "drained": False}
        return vmid

    def delete(self, vmid: str) -> None:
        with self._state() as state:
            state["vms"].pop(vmid, None)

    def drain(self, machines: list[str]) -> dict[str, str]:
        with self._state() as state:
            for vm in state["vms"].values():
                vm["drained"] |= vm["name"].lower() in machines
        return {}

    def read_pool(self, group: str) -> PoolAds:
        now, slots = time.time(), []
        with self._state() as state:
            if now - state["wave"] > WAVE_SECONDS:
                state["wave"], state["waiting"] = now, JOBS_PER_WAVE
            for vm in state["vms"].values():
                if now - vm["booted"] > JOIN_SECONDS and not vm["drained"]:
                    slots.append({"Machine": vm["name"], "SlotType": "Partitionable"})
                    if state["waiting"] and vm["busy_until"] < now:
                        state["waiting"], vm["busy_until"] = state["waiting"] - 1, now + JOB_SECONDS
            busy = [vm["name"] for vm in state["vms"].values() if vm["busy_until"] > now]
        job = {"Requirements": f'group_name == "{group}"', "QDate": int(state["wave"])}
        job |= {"User": "pilot@example.org", "RequestCpus": 2, "RequestMemory": 4000}
        jobs = [
            job | {"GlobalJobId": "idle", "JobStatus": 1, "count": state["waiting"]},
            job | {"GlobalJobId": "running", "JobStatus": 2, "count": len(busy)},
        ]
        return PoolAds(jobs, slots, busy)

    @contextmanager
    def _state(self) -> Iterator[Json]:
        with self.path.open("a+") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            state = json.loads(file.read() or '{"wave": 0, "waiting": 0, "vms": {}}')
            yield state
            file.truncate(0)
            file.write(json.dumps(state))


def _reading(vm: Json) -> VmReading:
    status = "ACTIVE" if time.time() - vm["booted"] > BUILD_SECONDS else "BUILD"
    return VmReading(vm["name"], FLAVOR.name, status, FLAVOR.cores, FLAVOR.ram)
