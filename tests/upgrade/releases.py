"""The released commits, oldest first. The tests that use them need a clone with its history."""

from pathlib import Path

RELEASES = ["8460cba", "50e75c6"]


def fill_script(commit):
    """Code for that release's shell, which fills its portal with something of everything."""
    return Path(__file__).with_name(f"fill_{commit}.py").read_text()
