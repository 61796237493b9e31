from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cloudsched.models import Group
from cloudsched.polling.clouds_yaml import import_cloud
from portal.core.management.base import PortalCommand
from portal.core.text import printable


class Command(PortalCommand):
    help = "Add an OpenStack cloud to a group, from a clouds.yaml file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--group", required=True, metavar="NAME", help="made if it is new")
        parser.add_argument("--cloud", default="", help="which of the file's clouds, if several")
        parser.add_argument("--name", default="", help="its name in the portal, if another")

    def handle(self, *, file: Path, group: str, cloud: str, name: str, **options: Any) -> None:
        owner = Group.objects.filter(name=group).first() or Group(name=group)
        with file.open("rb") as stream:
            _, message = import_cloud(owner, stream, str(file), cloud, name)
        self.stdout.write(printable(message))
