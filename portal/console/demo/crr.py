"""The example site's CRR: three farms, a cloud and a draft."""

import json
from typing import Any

from crr.services import editing, importing, publishing
from crr.services.sources import Source
from portal.core.models import Site

DAY = 24 * 60
# Each is a flavour, a version and an endpoint.
HTCONDOR_CE = ("HTCondor-CE", "24.0.2", "htcondor://ce01.example.org:9619")
ARC_CE = ("ARC-CE", "7.0", "https://ce02.example.org:443/arex")
OLD_CE = ("ARC-CE", "6.20", "https://ce03.example.org:443/arex")


def load(site: Site) -> None:
    resources = {
        "example-htcondor": _batch_farm("condor", "24.0.3", 1_000, HTCONDOR_CE),
        "example-slurm": _batch_farm("slurm", "24.05.4", 600, ARC_CE),
        "example-lsf": _batch_farm("lsf", "10.1", 400, OLD_CE),
        "example-cloud": _cloud(),
    }
    document = {name: {"site": site.name} | body for name, body in resources.items()}
    importing.import_file(
        Source("the example", json.dumps({"computingresources": document}).encode())
    )
    if not site.resources.filter(is_draft=True):
        editing.clone(site.resources.get(name="example-slurm")).store(
            name="example-gpu",
            status="testing",
            coprocessor="GPU",
            number_logical_cpus=128,
            capacity_hs06=2_048,
            comment="GPU nodes that are still being commissioned.",
            own_keys={"gpu": {"count": 16, "model": "A100"}},
        )
    publishing.ensure_published(site)


def _batch_farm(system: str, version: str, cores: int, ce: tuple[str, str, str]) -> dict[str, Any]:
    flavour, ce_version, endpoint = ce
    return {
        "type": "batch",
        "jobmanager": system,
        "jobmanager_version": version,
        "status": "production",
        "number_logical_cpus": cores,
        "capacity_HS06": 12 * cores,
        "os": "AlmaLinux9.4",
        "default_walltime_minutes": 2 * DAY,
        "default_cputime_minutes": 2 * DAY,
        "memory_GB": 2,
        "assigned_vos": ["atlas", "cms", "lhcb"],
        "shares": {
            "grid": _queue(days=2, memory_gb=2),
            "grid_mcore": _queue(days=2, memory_gb=2.5) | {"assigned_vos": ["atlas", "cms"]},
            "grid_long": _queue(days=4, memory_gb=4),
        },
        "accesspoints": {
            flavour: {"endpoint_urls": [endpoint], "flavour": flavour, "version": ce_version}
        },
    }


def _queue(*, days: int, memory_gb: float) -> dict[str, Any]:
    return {
        "type": "queue",
        "max_walltime_minutes": days * DAY,
        "max_cputime_minutes": days * DAY,
        "max_main_memory_GB": memory_gb,
    }


def _cloud() -> dict[str, Any]:
    return {
        "type": "batch",
        "jobmanager": "condor",
        "jobmanager_version": "24.0.3",
        "status": "production",
        "number_logical_cpus": 400,
        "capacity_HS06": 4_800,
        "os": "AlmaLinux9.4",
        "default_walltime_minutes": DAY,
        "memory_GB": 2,
        "assigned_vos": ["atlas"],
        "comment": "Virtual machines that are started when jobs wait.",
    }
