"""Reading a snapshot file: a whole, sound snapshot, or every fault with its place and cause."""

from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from cloudsched.domain.demand import merge_jobs
from cloudsched.domain.snapshot import Snapshot
from cloudsched.domain.snapshot_checks import Path, contradictions, shown
from cloudsched.domain.snapshot_json import JsonObject, parse
from portal.core.errors import Refusal

MAX_FAULTS = 100

_SNAPSHOT = TypeAdapter(Snapshot)
_SECRETS = {"password", "application_credential_secret", "worker_cert", "worker_key"}
_CAUSES = {
    "missing": "This key is required.",
    "dataclass_type": "It must be an object.",
    "predicate_failed": "It must not hold a NUL character.",
    "string_unicode": "It holds half of a surrogate pair, which is no character.",
    "unexpected_keyword_argument": "There is no such key; check its spelling and its place.",
}


def read_snapshot(data: bytes, source: str, now: int) -> Snapshot:
    """Read a file's bytes. `source` names it in faults, and `now` dates it if it has no date."""
    try:
        document = parse(data)
    except Refusal as refusal:
        raise Refusal(f"{source}: {refusal}") from None
    document.setdefault("now", now)
    faults = list(contradictions(document))
    try:
        snapshot = _SNAPSHOT.validate_python(document)
    except ValidationError as error:
        faults += [(fault["loc"], _cause(fault)) for fault in error.errors(include_url=False)]
    if faults:
        lines = [f"{_place(document, path)}: {cause}" for path, cause in faults[:MAX_FAULTS]]
        if len(faults) > MAX_FAULTS:
            lines.append(f"{len(faults) - MAX_FAULTS:,} more faults are not shown.")
        raise Refusal(*(f"{source}: {_printable(line)}" for line in lines))
    _settle(snapshot, document)
    return snapshot


def _settle(snapshot: Snapshot, document: JsonObject) -> None:
    """Date the undated VMs, keep one entry for each VM, and gather identical jobs."""
    for group, raw_group in zip(snapshot.groups, document["groups"], strict=True):
        group.jobs = merge_jobs(group.jobs)
        for cloud, raw_cloud in zip(group.clouds, raw_group.get("clouds", []), strict=True):
            for vm, raw_vm in zip(cloud.vms, raw_cloud.get("vms", []), strict=True):
                if "since" not in raw_vm:
                    vm.since = snapshot.now
            own_last = sorted(cloud.vms, key=lambda vm: not vm.foreign)
            cloud.vms = list({vm.id: vm for vm in own_last}.values())


def _cause(fault: ErrorDetails) -> str:
    if fault["type"] == "unexpected_keyword_argument" and fault["loc"][-1] in _SECRETS:
        return "A snapshot never holds a secret. Enter it in the admin or the API."
    if cause := _CAUSES.get(fault["type"]):
        return cause
    rule = fault["msg"].replace("Input should", "It must").partition(", ")
    wanted = rule[0] if fault["type"].endswith("_parsing") else "".join(rule)
    return f"{wanted}; it is {shown(fault['input'])}."


def _place(node: Any, path: Path) -> str:
    """A path such as `groups[0] "atlas" > clouds[2] "north" > priority`."""
    steps: list[str] = []
    for step in path:
        if isinstance(step, str):
            node = node.get(step) if isinstance(node, dict) else None
            steps.append(step[:60])
            continue
        node = node[step] if isinstance(node, list) else None
        label = "id" if steps[-1] == "vms" else "name"
        name = f" {shown(node[label])}" if isinstance(node, dict) and label in node else ""
        steps[-1] += f"[{step}]{name}"
    return " > ".join(steps) or "top level"


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
