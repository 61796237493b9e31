"""The example site's CRR: two published resources and a draft."""

import json
from typing import Any

from crr.services import editing, importing, publishing
from crr.services.sources import Source
from portal.core.models import Site

DAY = 24 * 60


def load(site: Site) -> None:
    resources = {"example-lsf": _batch_farm(), "example-cloud": _cloud()}
    document = {name: {"site": site.name} | body for name, body in resources.items()}
    importing.import_file(
        Source("the example", json.dumps({"computingresources": document}).encode())
    )
    if not site.resources.filter(is_draft=True):
        editing.clone(site.resources.get(name="example-lsf")).store(
            name="example-gpu",
            status="testing",
            coprocessor="GPU",
            number_logical_cpus=128,
            capacity_hs06=2_048,
            comment="GPU nodes that are still being commissioned.",
            own_keys={"gpu": {"count": 16, "model": "A100"}},
        )
    publishing.ensure_published(site)


def _batch_farm() -> dict[str, Any]:
    return {
        "type": "batch",
        "jobmanager": "lsf",
        "jobmanager_version": "10.1",
        "status": "production",
        "number_logical_cpus": 2_000,
        "capacity_HS06": 24_000,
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
            "ARC6": {
                "endpoint_urls": [f"https://ce0{n}.example.org:443/arex" for n in (1, 2)],
                "flavour": "ARC-CE",
                "version": "6.20",
            }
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
