from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from typing import Any

from accounting.apel.config_import import import_apel_config
from accounting.apel.domain.config import ConfigFile
from accounting.apel.domain.group_map import GroupMap, read_group_map
from accounting.management import arguments
from portal.core.management.base import PortalCommand
from portal.core.text import printable


class Command(PortalCommand):
    help = "Set a site up from APEL's client.cfg and parser.cfg."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("client", type=Path, help="APEL's client.cfg")
        parser.add_argument("parser", type=Path, help="APEL's parser.cfg")
        parser.add_argument(
            "--first-month", type=arguments.month, help="YYYY-MM (default: next month)"
        )
        parser.add_argument(
            "--group-map", type=Path, help="HTCondor-CE's apel_acct_group.map, for mapping rules"
        )

    def handle(
        self,
        *,
        client: Path,
        parser: Path,
        first_month: date | None,
        group_map: Path | None,
        **_: Any,
    ) -> str:
        with client.open("rb") as client_file, parser.open("rb") as parser_file:
            files = ConfigFile(str(client), client_file), ConfigFile(str(parser), parser_file)
        imported = import_apel_config(*files, first_month, _read(group_map) if group_map else None)
        self.warn(*imported.notes, "Next, see APEL > Change-over, or run accounting_change_over.")
        return "\n".join(map(printable, imported.done))


def _read(path: Path) -> GroupMap:
    with path.open("rb") as file:
        return read_group_map(str(path), file)
