"""How much memory an idle `serve` takes, against one command's.

    python -m benchmarks.serving [--seconds 90] [--checkout FOLDER]

It adds up the proportional set sizes, which count a page that processes share once. The portal
is left until each of its schedules of a minute has run, and its pages have been asked for.
"""

import argparse
import re
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.backup import measure
from tests.processes import ROOT, Portal, process_tree


def megabytes_of(pid: int) -> float:
    [kilobytes] = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M)
    return int(kilobytes) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seconds", type=int, default=90)
    parser.add_argument("--checkout", type=Path, default=ROOT, help="of the version to measure")
    options = parser.parse_args()
    command = sys.executable, str(options.checkout.resolve() / "manage.py")
    with tempfile.TemporaryDirectory() as folder:
        portal = Portal(Path(folder), command=command).serving()
        try:
            for _ in range(options.seconds):
                portal.get("/admin/login/").raise_for_status()
                time.sleep(1)
            sizes = [megabytes_of(pid) for pid in process_tree(portal.servers[0].pid)]
        finally:
            portal.stop()
        one = measure(portal, "check").peak_megabytes
    print(f"{len(sizes)} processes take {sum(sizes):.0f} MB:", *(f"{size:.0f}" for size in sizes))
    print(f"That is {sum(sizes) / one:.1f} times the {one:.0f} MB of the check command.")


if __name__ == "__main__":
    main()
