"""What tells one summary from another, as a digest, so that the user's DN need not be kept."""

from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from hashlib import blake2b
from typing import NamedTuple

from accounting.reported.domain.text import original_bytes

LEVEL_STEP = Decimal("0.001")


class Key(NamedTuple):
    """With the benchmark, the primary key of APEL's tables, which ignores letter case."""

    month: date
    names: list[str]
    infrastructure: str
    nodes: int
    processors: int

    def digest(self, benchmark: str, level: Decimal) -> str:
        """The server files a normalised summary under the level 0."""
        rounded = float(level.quantize(LEVEL_STEP, ROUND_HALF_UP)) or 0.0
        return self._digest(self.names, (benchmark.lower(), rounded))

    def former_digest(self, benchmark: str) -> str:
        """What an earlier release stored the same summary under, so that it is not counted twice.

        It is shared by all benchmarks that are worth no work, and all bytes that are not UTF-8.
        """
        names = [original_bytes(name).decode(errors="replace") for name in self.names]
        return self._digest(names, benchmark)

    def _digest(self, names: list[str], benchmark: object) -> str:
        texts = [name.lower() for name in names], self.infrastructure.lower()
        parts = (self.month.isoformat(), *texts, self.nodes, self.processors, benchmark)
        return blake2b(repr(parts).encode(), digest_size=16).hexdigest()
