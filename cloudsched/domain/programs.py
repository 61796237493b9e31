"""How one of the portal's modules is run as a program, with none of the portal's settings."""

import os
import sys


def python_command(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", module]


def python_environment() -> dict[str, str]:
    return {
        "PYTHONPATH": os.pathsep.join(sys.path),
        "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", ""),  # some Pythons need it to start
    }
