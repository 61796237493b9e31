"""Run as a program: queries the pool that standard input names, and prints its ads as JSON."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import classad2
import htcondor2


def value(ad: classad2.ClassAd, name: str) -> Any:
    if name == "Requirements":  # it has a value only when matched with a machine
        return str(ad.lookup(name))
    result = ad.eval(name)
    if result is classad2.Value.Undefined:
        return None
    return "error" if result is classad2.Value.Error else result


def evaluated(ad: classad2.ClassAd, names: Sequence[str]) -> dict[str, Any]:
    values = {name: value(ad, name) for name in names if name in ad}
    return {name: found for name, found in values.items() if found is not None}


def gathered(ads: Iterable[classad2.ClassAd], names: Sequence[str]) -> list[dict[str, Any]]:
    """One entry for all jobs that are alike, since evaluating an ad costs more than fetching it."""
    entries: dict[str, dict[str, Any]] = {}
    for ad in ads:
        job_id, queued = ad.pop("GlobalJobId", None), ad.pop("QDate", 0)
        likeness = repr(ad)
        if entry := entries.get(likeness):
            entry["count"] += 1
            entry["QDate"] = min(entry["QDate"], queued)
        else:
            own = {"GlobalJobId": job_id, "QDate": queued, "count": 1}
            entries[likeness] = evaluated(ad, names) | own
    return list(entries.values())


def query(address: str, job_attributes: list[str], slot_attributes: list[str]) -> dict[str, Any]:
    place = f"The collector at {address}"
    try:
        collector = htcondor2.Collector(address)
        slots = collector.query(htcondor2.AdType.Startd, "true", slot_attributes)
        schedds = collector.locateAll(htcondor2.DaemonType.Schedd)
        if not schedds:  # as just after a restart: the jobs are unknown, not gone
            return {"error": f"{place} lists no schedd."}
        jobs, claimed = [], []
        for schedd in schedds:
            place = f"The schedd {schedd['Name']}"
            ads = htcondor2.Schedd(schedd).query(projection=[*job_attributes, "RemoteHost"])
            claimed += [str(ad.pop("RemoteHost")) for ad in ads if "RemoteHost" in ad]
            jobs += gathered(ads, job_attributes)
    except htcondor2.HTCondorException as error:
        return {"error": f"{place} is down, or does not let the portal read it. {error}"}
    machines = [evaluated(slot, slot_attributes) for slot in slots]
    return {"jobs": jobs, "slots": machines, "claimed": claimed}


if __name__ == "__main__":
    json.dump(query(**json.load(sys.stdin)), sys.stdout, default=repr)
