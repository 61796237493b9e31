"""What configparser takes quadratic time over: many bad lines, and long runs of spaces."""

import re

from portal.core.errors import Refusal

MAX_LINES = 1000
MAX_SPACES = 500
_SPACES = re.compile(r"\s+")


def check_ini(name: str, lines: list[str]) -> None:
    if len(lines) > MAX_LINES:
        raise Refusal(f"{name}: over {MAX_LINES:,} lines, so not an APEL configuration file.")
    for number, line in enumerate(lines, start=1):
        if any(len(run) > MAX_SPACES for run in _SPACES.findall(line)):
            raise Refusal(f"{name}, line {number}: over {MAX_SPACES} spaces in a row.")
