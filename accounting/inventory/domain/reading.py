"""Reads an inventory from its files, whichever batch system has printed them."""

import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import IO

from accounting.domain.attribution import HTCONDOR
from accounting.domain.inventory import SLURM, Farm, Node, Partition
from accounting.inventory.domain import htcondor, slurm
from accounting.inventory.domain.records import Lines, stray
from portal.core.errors import Refusal

MAX_CHARACTERS = 500_000_000
MAX_LINES = 20_000_000
MAX_LINE_LENGTH = 1_000_000
MAX_NODES = 100_000
MAX_PARTITIONS = 1_000
MAX_TITLE_LINES = 20
COMMANDS = "scontrol -o show nodes, scontrol -o show partitions or condor_status -long"
READERS = {SLURM: slurm, HTCONDOR: htcondor}
# What comes along when the output is copied from a terminal.
REMARK = re.compile(r"#|[^=]*?(?<![^\s/])(scontrol|condor_status) ")

File = tuple[str, IO[bytes]]  # with its name


def read_inventory(files: Iterable[File], now: int) -> Farm:
    """Read the files as one inventory, or refuse them all."""
    reading = _Reading(now)
    for name, stream in files:
        try:
            reading.add(stream)
        except Refusal as refusal:
            raise Refusal(f"{name}: {refusal}") from None
    farm = Farm(reading.system, list(reading.nodes.values()), list(reading.partitions.values()))
    if not farm.cores:
        raise Refusal(
            "The inventory has no node that counts. Slurm's needs scontrol -o show nodes too. "
            "Planned nodes, cloud nodes that are off and a scheduler's VMs are left out."
        )
    return farm


class _Reading:
    def __init__(self, now: int) -> None:
        self.system = ""
        self.nodes: dict[str, Node] = {}
        self.partitions: dict[str, Partition] = {}
        self._now, self._characters, self._lines = now, 0, 0

    def add(self, stream: IO[bytes]) -> None:
        lines = self._lines_of(stream)
        system, first = _recognise(lines)
        if self.system not in ("", system):
            raise Refusal("This is the inventory of another batch system than the file before.")
        self.system = system
        for line, part in READERS[system].read(chain([first], lines), self._now):
            if isinstance(part, Partition):
                self.partitions[part.name] = part
            else:
                self._add_node(line, part)
            if len(self.nodes) > MAX_NODES or len(self.partitions) > MAX_PARTITIONS:
                limits = f"{MAX_NODES:,} nodes and {MAX_PARTITIONS:,} partitions"
                raise Refusal(f"line {line}: An inventory may have {limits}.")

    def _add_node(self, line: int, node: Node) -> None:
        had = self.nodes.setdefault(node.name, node)
        if had.cores != node.cores and self.system == SLURM:
            counts = f"{had.cores} and with {node.cores} cores"
            raise Refusal(
                f"line {line}: {node.name} is there with {counts}. Is a file out of date?"
            )
        if node.cores > had.cores:  # a machine's second startd may offer only a part of it
            self.nodes[node.name] = node

    def _lines_of(self, stream: IO[bytes]) -> Iterator[tuple[int, str]]:
        # Free text, such as a node's Reason, may be in any encoding. None of it is kept.
        text = io.TextIOWrapper(stream, "utf-8-sig", "replace")
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE_LENGTH), ""), start=1):
            self._characters += len(line)
            self._lines += 1
            if len(line) == MAX_LINE_LENGTH:
                raise Refusal(f"line {number}: A line may have {MAX_LINE_LENGTH:,} characters.")
            if self._characters > MAX_CHARACTERS or self._lines > MAX_LINES:
                limits = f"{MAX_CHARACTERS // 10**6} MB and {MAX_LINES:,} lines"
                raise Refusal(f"line {number}: An inventory may have {limits}.")
            yield number, "" if REMARK.match(line) else line.strip()


def _recognise(lines: Lines) -> tuple[str, tuple[int, str]]:
    """Pass over any title, and give the batch system and the first line of its output."""
    title = []
    for number, text in lines:
        for system, reader in READERS.items():
            if reader.FIRST_LINE.match(text):
                return system, (number, text)
        title += [(number, text)] * bool(text)
        if "=" in text.strip("="):  # a damaged record must not pass for a title
            raise stray(number, text, COMMANDS)
        if len(title) > MAX_TITLE_LINES:
            break
    raise stray(*title[0], COMMANDS) if title else Refusal("It is empty.")
