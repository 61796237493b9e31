"""What a program could rely on: flags, routes and API fields.

Run as a script in a release's folder, this prints that release's as JSON.
"""

import json
import os
import sys
from pathlib import Path

PACKAGES = ("portal", "crr", "accounting", "cloudsched")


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


if __name__ == "__main__":
    import django

    sys.path[0] = str(Path.cwd())
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    django.setup()
    json.dump({"flags": flags(), "api": api_schema()}, sys.stdout)
