"""Run as a program: queries the pool that standard input names, and prints its ads as JSON."""

import json
import math
import sys
import time
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import classad2
import htcondor2

from cloudsched.clients.forks import side_by_side


def value(ad: classad2.ClassAd, name: str) -> Any:
    if name == "Requirements":  # it has a value only when matched with a machine
        return str(ad.lookup(name))
    result = ad.eval(name)
    if result is classad2.Value.Undefined:
        return None
    if result is classad2.Value.Error:
        return "error"
    return result if isinstance(result, str | int | float) else repr(result)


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


def read_schedd(location: str, attributes: list[str]) -> dict[str, Any]:
    try:
        schedd = htcondor2.Schedd(classad2.ClassAd(location))
        ads = schedd.query(projection=[*attributes, "RemoteHost"])
    except htcondor2.HTCondorException as error:
        return {"error": f"It is down, or does not let the portal read it. {error}"}
    claimed = [str(ad.pop("RemoteHost")) for ad in ads if "RemoteHost" in ad]
    return {"jobs": gathered(ads, attributes), "claimed": claimed}


def query(
    address: str,
    schedds: list[str],
    job_attributes: list[str],
    slot_attributes: list[str],
    seconds: float,
) -> dict[str, Any]:
    """Read the named schedds, or else all. One that cannot be read costs only its own jobs."""
    deadline = time.monotonic() + seconds
    try:
        collector = htcondor2.Collector(address)
        slots = collector.query(htcondor2.AdType.Startd, "true", slot_attributes)
        own_ads = collector.query(htcondor2.AdType.Collector, "true", ["DaemonStartTime"])
        listed = {ad["Name"].lower(): ad for ad in collector.locateAll(htcondor2.DaemonType.Schedd)}
    except htcondor2.HTCondorException as error:
        fault = f"is down, or does not let the portal read it. {error}"
        return {"error": f"The collector at {address} {fault}"}
    if not listed:  # as just after a restart: the jobs are unknown, not gone
        return {"error": f"The collector at {address} lists no schedd."}
    wanted = [name.lower() for name in schedds] or list(listed)
    calls = {
        x: partial(read_schedd, repr(listed[x]), job_attributes) for x in wanted if x in listed
    }
    replies = {
        name: {"error": "It does not answer." if name in listed else "The collector lacks it."}
        for name in wanted
    } | side_by_side(calls, deadline - time.monotonic())
    unread = {name: reply["error"] for name, reply in replies.items() if "error" in reply}
    if len(unread) == len(replies):
        return {"error": " ".join(f"The schedd {x} cannot be read. {y}" for x, y in unread.items())}
    return {
        "jobs": [job for reply in replies.values() for job in reply.get("jobs", [])],
        "slots": [evaluated(slot, slot_attributes) for slot in slots],
        "claimed": [slot for reply in replies.values() for slot in reply.get("claimed", [])],
        "unread_schedds": unread,
        "collector_started": max(
            (ad.get("DaemonStartTime", math.inf) for ad in own_ads), default=math.inf
        ),
    }


if __name__ == "__main__":
    json.dump(query(**json.load(sys.stdin)), sys.stdout)
