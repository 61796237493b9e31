"""Running one of the portal's commands, and measuring what it costs."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]

Environment = dict[str, str]


class Run(NamedTuple):
    result: dict[str, Any]
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of the largest process


def run_command(environment: Environment, *words: str | Path) -> Run:
    """The command must print JSON. Its failure ends the benchmark."""
    began = time.perf_counter()
    with subprocess.Popen([*MANAGE, *words], env=environment, stdout=subprocess.PIPE) as command:
        output = command.stdout.read() if command.stdout else b""
        _, command.returncode, usage = os.wait4(command.pid, 0)
    if command.returncode:
        sys.exit(f"{words[0]} failed")
    taken, cpu = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    return Run(json.loads(output), taken, cpu, usage.ru_maxrss / 1024)
