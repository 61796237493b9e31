"""How reading an inventory and proposing the CRR grow with the farm.

    python -m benchmarks.inventory [--nodes 20000]

The baseline is a farm of a tenth of the nodes. Each node has a benchmark for its rack, and each of
HTCondor's ads has as many attributes as a real one.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.commands import run_command
from benchmarks.ingest import empty_portal
from tests.proposals.printed import ad, node, partition

RACKS = 20
OTHER_ATTRIBUTES = {f"SomeOtherAttribute{number}": 1798756099 for number in range(180)}


def write_inventory(path: Path, system: str, nodes: int) -> None:
    with path.open("w") as file:
        for number in range(nodes):
            name = f"rack{number % RACKS}-{number}"
            file.write(node(name, 64) if system == "slurm" else ad(name, 64, **OTHER_ATTRIBUTES))
        file.write(partition() if system == "slurm" else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--nodes", type=int, default=20_000)
    nodes = parser.parse_args().nodes
    benchmarks = [f"{{type: HEPscore23, level: 10, nodes: rack{n}-*}}" for n in range(RACKS)]
    for system in ("slurm", "htcondor"):
        with tempfile.TemporaryDirectory() as name, empty_portal("") as environment:
            (site := Path(name, "site.yaml")).write_text(
                f"sites: [{{name: SITE, benchmarks: [{', '.join(benchmarks)}], "
                f"log_sources: [{{name: farm, format: {system}}}]}}]"
            )
            run_command(environment, "config_apply", site)
            runs = []
            for count in (nodes // 10, nodes):
                write_inventory(inventory := Path(name, "inventory"), system, count)
                runs.append(run_command(environment, "crr_propose", "--apply", inventory))
                assert runs[-1].result["computingresources"]["farm"]["capacity_HS06"] == 640 * count
        small, large = runs
        ratio = f"{large.seconds / small.seconds:.1f} x the baseline"
        print(
            f"{system:9} {nodes:,} nodes: {large.seconds:.1f} s, {ratio}, {large.megabytes:.0f} MB"
        )
    print("Goals: 12 x the baseline, in 300 MB.")


if __name__ == "__main__":
    main()
