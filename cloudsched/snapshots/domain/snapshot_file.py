"""Reading a snapshot file: a whole, sound snapshot, or every fault with its place and cause."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from itertools import chain, islice
from typing import Any, get_args, get_origin

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from cloudsched.domain.demand import merge_jobs
from cloudsched.domain.snapshot import Snapshot
from cloudsched.snapshots.domain.snapshot_checks import Fault, Path, contradictions, shown
from cloudsched.snapshots.domain.snapshot_json import parse
from cloudsched.snapshots.domain.snapshot_size import check_size
from portal.core.errors import Refusal
from portal.core.json_guard import JsonObject

MAX_FAULTS = 100

_SECRETS = {
    "password",
    "application_credential_secret",
    "htcondor_token",
    "worker_cert",
    "worker_key",
}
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
    faults = chain(contradictions(document), _type_faults(Snapshot, document, ()))
    lines = [f"{_place(document, path)}: {cause}" for path, cause in islice(faults, MAX_FAULTS)]
    if next(faults, None):
        lines.append(f"There are more faults than these {MAX_FAULTS}.")
    if lines:
        raise Refusal(*(f"{source}: {_printable(line)}" for line in lines))
    snapshot = _adapter(Snapshot).validate_python([document])[0]
    _settle(snapshot, document)
    check_size(snapshot.groups, source)
    return snapshot


@cache
def _adapter(kind: Any) -> TypeAdapter[list[Any]]:
    """Make a validator for a list of `kind`, as pydantic takes no settings for a bare dataclass."""
    return TypeAdapter(list[kind], config=ConfigDict(extra="forbid", coerce_numbers_to_str=True))


@cache
def _parts(kind: Any) -> dict[str, Any]:
    """The keys that hold lists of objects, and each one's class."""
    lists = {
        key.name: get_args(key.type)[0] for key in fields(kind) if get_origin(key.type) is list
    }
    return {key: part for key, part in lists.items() if is_dataclass(part)}


def _type_faults(kind: Any, entry: Any, path: Path) -> Iterator[Fault]:
    """Check types object by object, or pydantic would gather millions of faults at once."""
    given = entry if isinstance(entry, dict) else {}
    parts = {key: part for key, part in _parts(kind).items() if isinstance(given.get(key), list)}
    try:
        _adapter(kind).validate_python([entry | {key: [] for key in parts} if parts else entry])
    except ValidationError as error:
        for fault in error.errors(include_url=False):
            yield (*path, *fault["loc"][1:]), _cause(fault)
    for key, part in parts.items():
        for index, child in enumerate(entry[key]):
            yield from _type_faults(part, child, (*path, key, index))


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
