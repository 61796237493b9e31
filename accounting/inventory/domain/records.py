"""What the readers of both batch systems share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from accounting.domain.entries import Malformed
from accounting.sources.readers.base import number
from portal.core.errors import Refusal

MAX_NAME = 255
MAX_CORES = 100_000  # of one node
MAX_MEGABYTES = 10**10

Lines = Iterable[tuple[int, str]]  # each with its number, and stripped


class Record(dict[str, str]):
    """The values of one node or partition, by their names in lower case."""

    def __init__(self, line: int) -> None:
        super().__init__()
        self.line = line

    def required(self, name: str) -> str:
        if not (value := self.get(name.lower(), "")):
            raise Malformed(f"The record that starts here has no {name}. It may be cut short.")
        return value

    def amount(self, name: str, most: float) -> int:
        amount = number(name, self.required(name))
        if not 0 <= amount <= most:
            raise Malformed(f"{name} is {amount:g}, which is not from 0 to {most:,.0f}.")
        return int(amount)

    @contextmanager
    def faults_placed(self) -> Iterator[None]:
        try:
            yield
        except Malformed as fault:
            raise Refusal(f"line {self.line}: {fault}") from None


def checked_name(name: str) -> str:
    if not (0 < len(name) <= MAX_NAME and name.isprintable() and name.split() == [name]):
        raise Malformed(f"{name[:40]!r} is not a name.")
    return name


def label(text: str) -> str:
    """A description that is fit to publish, or none."""
    return text if len(text) <= MAX_NAME and text.isprintable() else ""


def stray(line: int, text: str, command: str) -> Refusal:
    return Refusal(f"line {line}: {text[:60]!r} is not something that {command} prints.")
