"""Rows cut down to what a message can hold and the server keeps."""

import re
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from accounting.apel.domain.rows import Row
from accounting.domain.records import Infrastructure

# The sizes of the server's columns. One value past them can cost the whole message.
MAX_TEXT = 255
MAX_QUEUE = 100
MAX_MEMORY_KB = 2**31 - 1
MAX_LEVEL = 9_999_999.999
LEVEL_STEP = Decimal("0.001")

# Anything but printable ASCII, and "%": the server splits records at "%%" wherever it stands.
_UNSAFE = re.compile(r"[^ -$&-~]")


def wire_row(row: Row) -> Row:
    wired = {
        field: wire_text(value) if isinstance(value, str) else value for field, value in row.items()
    }
    if row.get("ServiceLevel"):
        wired["ServiceLevel"] = wire_level(row["ServiceLevel"])
    return wired


def wire_job(row: Row) -> Row:
    if row["InfrastructureType"] == Infrastructure.LOCAL:
        # The server takes the group from the FQAN, which would make a group of each local user.
        row = row | {"FQAN": "/".join(filter(None, (row["VOGroup"], row["VORole"])))}
    wired = wire_row(row)
    wired["Queue"] = wired["Queue"] and wired["Queue"][:MAX_QUEUE]
    for field in ("MemoryReal", "MemoryVirtual"):
        wired[field] = min(wired[field], MAX_MEMORY_KB)
    return wired


@lru_cache(maxsize=4096)
def wire_text(value: str) -> str | None:
    return _UNSAFE.sub(_escaped, value).strip()[:MAX_TEXT].strip() or None


def _escaped(match: re.Match[str]) -> str:
    return "".join(f"\\x{byte:02X}" for byte in match[0].encode(errors="surrogatepass"))


@lru_cache(maxsize=4096)
def wire_level(level: float) -> float:
    return float(Decimal(str(min(level, MAX_LEVEL))).quantize(LEVEL_STEP, ROUND_HALF_UP))
