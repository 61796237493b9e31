"""What a program could rely on: names, arguments, flags, routes and API fields.

Run as a script in a release's folder, this prints that release's as JSON.
"""

import ast
import inspect
import json
import os
import sys
from importlib import import_module
from pathlib import Path

PACKAGES = ("portal", "crr", "accounting", "cloudsched")
BY_POSITION = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def arguments_of(thing):
    """Each argument's name, kind and whether it is required. None if `thing` takes no call."""
    if not callable(thing):
        return None
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        (each.name, each.kind.name, each.default is each.empty and "VAR_" not in each.kind.name)
        for each in parameters
    ]


def takes_old_arguments(old, new):
    positions = [name for name, kind, _ in old if kind in BY_POSITION]
    was_required = {name for name, _, is_required in old if is_required}
    names, kinds = {name for name, *_ in new}, {kind for _, kind, _ in new}
    return (
        [name for name, kind, _ in new if kind in BY_POSITION][: len(positions)] == positions
        and all(kind in kinds if "VAR_" in kind else name in names for name, kind, _ in old)
        and all(name in was_required for name, _, is_required in new if is_required)
    )


def find(path):
    module, _, names = path.partition(":")
    thing = import_module(module)
    for name in filter(None, names.split(".")):
        thing = getattr(thing, name)
    return thing


def flags():
    from django.core.management import get_commands, load_command_class

    return [
        f"{name} {flag} {choice}".strip()
        for name, app in get_commands().items()
        if app.startswith(PACKAGES)
        for action in load_command_class(app, name).create_parser("", name)._actions
        for flag in action.option_strings or [action.dest]
        for choice in ["", *(action.choices or ())]
    ]


def api_schema():
    from drf_spectacular.generators import SchemaGenerator
    from drf_spectacular.renderers import OpenApiJsonRenderer

    return json.loads(OpenApiJsonRenderer().render(SchemaGenerator().get_schema(public=True)))


def _names_in(file):
    module = ".".join(file.with_suffix("").parts).removesuffix(".__init__")
    yield f"{module}:"
    for node in ast.parse(file.read_text()).body:
        for name in _defined_by(node, with_imports=file.stem == "__init__"):
            yield f"{module}:{name}"
            for member in node.body if isinstance(node, ast.ClassDef) else ():
                yield from (f"{module}:{name}.{each}" for each in _defined_by(member))


def _defined_by(node, with_imports=False):
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            names = [name]
        case ast.Assign(targets, _):
            names = [n.id for target in targets for n in ast.walk(target) if hasattr(n, "id")]
        case ast.AnnAssign(target, _, value) if value:
            names = [target.id]
        case ast.ImportFrom(_, aliases) if with_imports:
            names = [alias.asname or alias.name for alias in aliases]
        case _:
            names = []
    return [name for name in names if not name.startswith("_")]


def _released_names():
    files = (file for package in PACKAGES for file in Path(package).rglob("*.py"))
    for path in (path for file in files for path in _names_in(file)):
        try:
            thing = find(path)
        except AttributeError:  # such as a Meta, which its class consumes
            continue
        is_ours = str(getattr(thing, "__module__", "")).startswith(PACKAGES)
        yield path, arguments_of(thing) if is_ours else None


if __name__ == "__main__":
    import django

    sys.path[0] = str(Path.cwd())
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    django.setup()
    json.dump({"names": dict(_released_names()), "flags": flags(), "api": api_schema()}, sys.stdout)
