from argparse import ArgumentParser
from typing import Any

from cloudsched.management.base import RowsCommand
from cloudsched.scheduling.planning import plan_lines
from cloudsched.views.domain.rows import PlanLine
from portal.core.tables import FORMATS


class Command(RowsCommand):
    help = "Print what one scheduler cycle would boot and retire, and why. Nothing is changed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--turn", type=int, help="the cycle's number, which decides who goes first"
        )

    def handle(self, *, at: int | None, turn: int | None, output: str, **_: Any) -> None:
        self.stream(FORMATS[output](list(PlanLine.__annotations__), plan_lines(None, at, turn)))
