from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from accounting.inventory.domain.reading import File
from accounting.inventory.keeping import read_farm
from crr.domain.writing import to_text
from crr.services import publishing
from portal.console.services.proposals import Proposal
from portal.core.management.base import PortalCommand
from portal.core.services.sites import find_site
from portal.core.text import counted


class Command(PortalCommand):
    help = "Print the CRR document that follows from a site's inventories and jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths",
            nargs="*",
            type=Path,
            metavar="PATH",
            help="a file or folder with the output of scontrol -o show nodes and partitions, or "
            "of condor_status -long; without it, the log sources' own inventories are used",
        )
        parser.add_argument("--site", metavar="NAME", help="may be left out while there is one")
        parser.add_argument("--resource", metavar="NAME", default="", help="only this one")
        parser.add_argument("--apply", action="store_true", help="store it and publish it")

    def handle(
        self, *, paths: list[Path], site: str | None, resource: str, apply: bool, **_: Any
    ) -> None:
        proposal = Proposal(find_site(site), resource, read_farm(_files(paths)) if paths else None)
        suggestions = proposal.apply() if apply else proposal.suggestions
        document = publishing.export(proposal.site) if apply else to_text(proposal.document)
        self.warn(*proposal.notes, *(str(suggestion.change) for suggestion in suggestions))
        outcome = "made" if apply or not suggestions else "proposed; --apply stores them"
        self.warn(f"{counted(len(suggestions), 'change')} {outcome}.")
        self.stdout.write(document)


def _files(paths: Sequence[Path]) -> Iterator[File]:
    for path in paths:
        for file in sorted(path.glob("[!.]*")) if path.is_dir() else [path]:
            with file.open("rb") as stream:
                yield str(file), stream
