"""How long a command keeps SQLite's other writers waiting."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from benchmarks.backup import Cost, measure
from tests.processes import Portal


def measure_beside_a_writer(portal: Portal, *command: object) -> tuple[Cost, float]:
    """Give the command's cost, and the longest wait of a writer that comes four times a second."""
    if portal.env.get("DATABASE_URL"):
        return measure(portal, *command), 0.0
    longest, file = 0.0, portal.data_dir / "portal.sqlite3"
    with (
        ThreadPoolExecutor() as pool,
        closing(sqlite3.connect(file, timeout=600, isolation_level=None)) as database,
    ):
        running = pool.submit(measure, portal, *command)
        while not running.done():
            began = time.perf_counter()
            database.executescript("BEGIN IMMEDIATE; ROLLBACK")
            longest = max(longest, time.perf_counter() - began)
            time.sleep(0.25)
    return running.result(), longest
