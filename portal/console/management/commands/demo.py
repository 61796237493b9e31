from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command

from portal.console.demo.example import load_example, new_login
from portal.core.management.base import PortalCommand
from portal.core.services.setup import migrate


class Command(PortalCommand):
    help = "Load an example site into an empty portal, and serve it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--bind", default="127.0.0.1:8000", metavar="HOST:PORT", help="default: %(default)s"
        )

    def handle(self, *, bind: str, **_: Any) -> None:
        self.stderr.write("Loading the example site...", style_func=str)
        migrate()
        load_example()
        username, password = new_login()
        self.stdout.write(f"Log in as {username} with the password {password}")
        call_command("serve", bind=bind)
