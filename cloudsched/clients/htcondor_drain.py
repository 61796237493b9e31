"""Run as a program: drains the machines that standard input names, and prints any faults."""

import json
import sys
from functools import partial
from typing import Any

import classad2
import htcondor2

from cloudsched.clients.forks import side_by_side

# On this command, the master tells its startd to let the jobs finish.
# DaemonsOffPeaceful does not, so by itself it evicts them.
STOP_PEACEFULLY = htcondor2.DaemonCommand.OffPeaceful


def by_name(master: classad2.ClassAd) -> classad2.ClassAd:
    """Leave the address out, so that the bindings look the master up.

    A worker that lacks the pool's signing key cannot check the portal's token. It accepts a key of
    its own, which the collector gives to administrators, and only a look-up fetches that.
    """
    named = {"MyType": master["MyType"], "Name": master["Name"]}
    return classad2.ClassAd(named | {"MyAddress": classad2.Value.Undefined})


def directly(master: classad2.ClassAd) -> classad2.ClassAd:
    """Pass the collector's broker by: through that, the VM must be able to call the portal."""
    htcondor2.param["PRIVATE_NETWORK_NAME"] = master.get("PrivateNetworkName", "")
    return by_name(master)


def with_token(master: classad2.ClassAd) -> classad2.ClassAd:
    return master


WAYS = (by_name, directly, with_token)


def stop_peacefully(way: Any, master: str) -> str:
    """Send the command, and give the fault if that fails."""
    try:
        htcondor2.send_command(way(classad2.ClassAd(master)), STOP_PEACEFULLY)
    except htcondor2.HTCondorException as error:
        return f"Its master cannot be reached, or the token lacks ADMINISTRATOR access. {error}"
    return ""


def drain(address: str, machines: list[str], seconds: float) -> dict[str, Any]:
    htcondor2.param["COLLECTOR_HOST"] = address
    # Stock pools let anyone read, so the token would never be shown, and the collector would keep
    # the masters' keys back. Polls do without this: a flocking schedd could not check the token.
    htcondor2.param["SEC_CLIENT_AUTHENTICATION"] = "PREFERRED"
    wanted = " || ".join(f"Machine == {classad2.quote(machine)}" for machine in machines)
    try:
        ads = htcondor2.Collector(address).query(htcondor2.AdType.Master, wanted)
    except htcondor2.HTCondorException as error:
        return {"error": f"The collector at {address} is down, or refuses the token. {error}"}
    masters = {ad["Machine"].lower(): repr(ad) for ad in ads}
    left = {name: masters[name.lower()] for name in machines if name.lower() in masters}
    faults = dict.fromkeys(machines, "The pool lists no HTCondor master on it.")
    faults |= dict.fromkeys(left, "Its master does not answer.")
    for way in WAYS:
        calls = {
            name: partial(stop_peacefully, way, ad) for name, ad in left.items() if faults[name]
        }
        faults |= side_by_side(calls, seconds / len(WAYS))
    return {"faults": {machine: fault for machine, fault in faults.items() if fault}}


if __name__ == "__main__":
    json.dump(drain(**json.load(sys.stdin)), sys.stdout)
