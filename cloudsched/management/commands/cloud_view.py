from argparse import ArgumentParser
from typing import Any

from cloudsched.management.base import RowsCommand
from cloudsched.views.domain.views import VIEWS
from cloudsched.views.viewing import view_rows
from portal.core.tables import FORMATS


class Command(RowsCommand):
    help = "Print one of the six scheduler views."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", type=_plain, choices=VIEWS, metavar="NAME", help="%(choices)s")
        super().add_arguments(parser)

    def handle(self, *, name: str, at: int | None, output: str, **_: Any) -> None:
        self.stream(FORMATS[output](VIEWS[name].columns, view_rows(name, None, at)))


def _plain(name: str) -> str:
    return name.replace("-", "_").removeprefix("view_")
