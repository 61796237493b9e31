"""How long CRR imports and edits at the stated limits keep SQLite's other writers waiting.

    python -m benchmarks.crr_import [--entries 50000] [--at-most 5]

It prints each step's longest transaction, in CPU seconds and in wall seconds. The baseline is the
driver alone, inserting as many bare rows.
"""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from unittest.mock import patch

from benchmarks.database import scratch_database

SITE = "BENCHMARK"
SHARES_ON_A_PAGE = 1_000


def crr_file(resources: int, shares: int, os: str, prefix: str = "r") -> bytes:
    body = {"site": SITE, "os": os, "shares": {f"s{n}": {"type": os} for n in range(shares)}}
    document = {"computingresources": {f"{prefix}{n}": body for n in range(resources)}}
    return json.dumps(document, separators=(",", ":")).encode()


@contextmanager
def transactions() -> Iterator[list[tuple[float, float]]]:
    """Gives the CPU and wall seconds of each transaction, from its BEGIN to its end."""
    from django.db import connection

    spans, began = [(0.0, 0.0)], (0.0, 0.0)

    commit = connection.commit

    def note_begin(execute: Any, sql: str, *arguments: Any) -> Any:
        nonlocal began
        if sql.startswith("BEGIN"):
            began = time.process_time(), time.monotonic()
        return execute(sql, *arguments)

    def note_commit() -> None:
        commit()
        spans.append((time.process_time() - began[0], time.monotonic() - began[1]))

    with connection.execute_wrapper(note_begin), patch.object(connection, "commit", note_commit):
        yield spans


def insert_bare_rows(count: int) -> None:
    from django.db import connection, transaction

    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("CREATE TABLE baseline (name TEXT UNIQUE)")
        cursor.executemany("INSERT INTO baseline VALUES (%s)", [(f"r{n}",) for n in range(count)])


def save_page() -> None:
    """Change one field on a resource's page, as a browser does."""
    from django.test import Client

    from crr.models import Resource
    from portal.core.models import User
    from tests.core.browsing import Form

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_superuser("operator"))
    url = f"/admin/crr/resource/{Resource.objects.published()[0].pk}/change/"
    if Form(client, url).submit({"os": "edited"}).status_code != 302:
        sys.exit("The page was not saved.")


def steps(entries: int) -> dict[str, Callable[[], Any]]:
    from crr.models import Resource, Revision
    from crr.services import editing, importing, publishing
    from crr.services.sources import Source
    from portal.core.services.sites import find_site

    def load(*shape: Any) -> Callable[[], Any]:
        return lambda: importing.import_file(Source("file", crr_file(*shape)), prune=True)

    return {
        "baseline": partial(insert_bare_rows, entries),
        "import resources": load(entries, 0, "a"),
        "publish": lambda: publishing.publish(find_site(SITE)),
        "change them all": load(entries, 0, "b"),
        "restore": lambda: importing.restore_revision(Revision.objects.earliest("pk")),
        "replace them with shares": load(entries // 100, 99, "a", "q"),
        f"import {SHARES_ON_A_PAGE:,} shares": load(1, SHARES_ON_A_PAGE, "a"),
        "save their page": save_page,
        "clone them": lambda: editing.clone(Resource.objects.get()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=50_000)
    parser.add_argument("--at-most", type=float, help="fail past this many wall seconds")
    options = parser.parse_args()
    longest = {}
    with scratch_database():
        print(f"{'step':28}{'CPU s':>8}{'wall s':>8}{'x baseline':>12}")
        for name, step in steps(options.entries).items():
            with transactions() as spans:
                step()
            cpu, wall = longest[name] = max(spans)
            print(f"{name:28}{cpu:8.2f}{wall:8.2f}{cpu / longest['baseline'][0]:12.1f}", flush=True)
    if options.at_most and max(wall for _, wall in longest.values()) > options.at_most:
        sys.exit(f"A transaction took more than {options.at_most} s.")


if __name__ == "__main__":
    main()
