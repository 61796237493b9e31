"""Run as a program: drains the machines that standard input names, and prints any faults."""

import json
import random
import sys
import time
from typing import Any

import classad2
import htcondor2

# On this command, the master tells its startd to let the jobs finish.
# DaemonsOffPeaceful does not, so by itself it evicts them.
STOP_PEACEFULLY = htcondor2.DaemonCommand.OffPeaceful


def stop_peacefully(master: classad2.ClassAd | None) -> str:
    """Send the command, and give the fault if that fails.

    A worker that lacks the pool's signing key cannot check the portal's token. It accepts a key of
    its own, which the collector gives to administrators. The bindings fetch that key only when they
    have to look the address up themselves, so the first try leaves the address out.
    """
    if master is None:
        return "The pool lists no HTCondor master on it."
    by_name = {"MyType": master["MyType"], "Name": master["Name"]}
    for ad in classad2.ClassAd(by_name | {"MyAddress": classad2.Value.Undefined}), master:
        try:
            htcondor2.send_command(ad, STOP_PEACEFULLY)
        except htcondor2.HTCondorException as error:
            fault = str(error)
        else:
            return ""
    return f"Its master cannot be reached, or the token lacks ADMINISTRATOR access. {fault}"


def drain(address: str, machines: list[str], seconds: float) -> dict[str, Any]:
    """Drain the machines. None is begun after `seconds`, so that the faults are printed in time."""
    last_start = time.monotonic() + seconds
    htcondor2.param["COLLECTOR_HOST"] = address
    wanted = " || ".join(f"Machine == {classad2.quote(machine)}" for machine in machines)
    try:
        ads = htcondor2.Collector(address).query(htcondor2.AdType.Master, wanted)
    except htcondor2.HTCondorException as error:
        return {"error": f"The collector at {address} is down, or refuses the token. {error}"}
    masters = {ad["Machine"].lower(): ad for ad in ads}
    faults = dict.fromkeys(machines, "Other machines were too slow to answer.")
    # In any order, so that the same silent machines do not use up the time on every try.
    for machine in random.sample(machines, len(machines)):
        if time.monotonic() < last_start:
            faults[machine] = stop_peacefully(masters.get(machine.lower()))
    return {"faults": {machine: fault for machine, fault in faults.items() if fault}}


if __name__ == "__main__":
    json.dump(drain(**json.load(sys.stdin)), sys.stdout)
