"""Faults in a snapshot file that no single key's type can show.

These checks read the raw document, and pass over what has the wrong type, so that one attempt
reports the faults of both kinds.
"""

import json
from collections.abc import Iterator

from pydantic import TypeAdapter, ValidationError

from cloudsched.domain import rules
from cloudsched.domain.boot_volume import BootVolume
from cloudsched.domain.snapshot import VmState
from portal.core.errors import Refusal
from portal.core.json_guard import JsonObject

Path = tuple[str | int, ...]
Fault = tuple[Path, str]

_BOOLEAN = TypeAdapter(bool)
_FLAGS = {"enabled", "foreign", "ran_job"}


def contradictions(document: JsonObject) -> Iterator[Fault]:
    yield from _key_faults(document)
    yield from _repeated_names(document, (), "groups")
    for path, group in _entries(document, (), "groups"):
        yield from _repeated_names(group, path, "clouds", "metadata")
        yield from _alias_faults(group, path)
        for cloud_path, cloud in _entries(group, path, "clouds"):
            yield from _repeated_names(cloud, cloud_path, "flavors", "metadata")
            yield from _setting_faults(cloud, cloud_path)
            yield from _vm_faults(cloud, cloud_path)


def _entries(parent: JsonObject, path: Path, key: str) -> Iterator[tuple[Path, JsonObject]]:
    entries = parent.get(key)
    for index, entry in enumerate(entries if isinstance(entries, list) else []):
        if isinstance(entry, JsonObject):
            yield (*path, key, index), entry


def _key_faults(document: JsonObject) -> Iterator[Fault]:
    pending: list[tuple[Path, JsonObject]] = [((), document)]
    while pending:
        path, parent = pending.pop()
        yield from (((*path, key), "This key is given twice.") for key in parent.repeated)
        for key, value in parent.items():
            if isinstance(value, JsonObject):
                pending.append(((*path, key), value))
            elif isinstance(value, list):
                pending.extend(_entries(parent, path, key))
            elif isinstance(value, bool) and key not in _FLAGS:  # pydantic would read 1 or 0
                yield (*path, key), f"It must be a number or text; it is {shown(value)}."


def _repeated_names(parent: JsonObject, path: Path, *keys: str) -> Iterator[Fault]:
    for key in keys:
        first: dict[str, Path] = {}
        for place, entry in _entries(parent, path, key):
            if "name" in entry and (seen := first.setdefault(str(entry["name"]), place)) != place:
                yield (*place, "name"), f"This name is given twice: {key}[{seen[-1]}] has it too."


def _alias_faults(group: JsonObject, path: Path) -> Iterator[Fault]:
    clouds = {str(cloud.get("name")) for _, cloud in _entries(group, path, "clouds")}
    aliases = group.get("aliases")
    for alias, names in aliases.items() if isinstance(aliases, dict) else ():
        for name in names if isinstance(names, list) else ():
            if str(name) not in clouds:
                yield (*path, "aliases", alias), f"The group has no cloud named {shown(name)}."


def _setting_faults(cloud: JsonObject, path: Path) -> Iterator[Fault]:
    for key, check in ("authurl", rules.endpoint), ("vm_boot_volume", BootVolume.read):
        try:
            if isinstance(value := cloud.get(key), str | int | float) and value != "":
                check(str(value))
        except Refusal as refusal:
            yield (*path, key), str(refusal)


def _vm_faults(cloud: JsonObject, path: Path) -> Iterator[Fault]:
    first: dict[tuple[str, bool], JsonObject] = {}
    for place, vm in _entries(cloud, path, "vms"):
        foreign = _is_true(vm.get("foreign"))
        if "state" not in vm and not foreign:
            yield (*place, "state"), f"A VM that is not foreign needs one: {', '.join(VmState)}."
        if "id" in vm and first.setdefault((str(vm["id"]), foreign), vm) != vm:
            yield (*place, "id"), "This id is given twice, and its entries differ."


def _is_true(value: object) -> bool:
    try:
        return value is not None and _BOOLEAN.validate_python(value)
    except ValidationError:
        return False


def shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:60]}…"
