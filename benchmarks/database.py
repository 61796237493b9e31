import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import django
import psycopg2

DATABASE = "site_portal_benchmark"


@contextmanager
def empty_database(server_url: str) -> Iterator[str]:
    """Give the URL of a new database on a PostgreSQL server. With no server, give none."""

    def on_server(statement: str) -> None:
        if server_url:
            with closing(psycopg2.connect(server_url)) as server:
                server.autocommit = True
                server.cursor().execute(statement)

    on_server(f"CREATE DATABASE {DATABASE}")
    try:
        yield server_url and urlsplit(server_url)._replace(path=DATABASE).geturl()
    finally:
        on_server(f"DROP DATABASE {DATABASE} WITH (FORCE)")


@contextmanager
def scratch_database() -> Iterator[None]:
    """Start Django in this process, on a data folder and a database that are thrown away."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"PORTAL_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "portal.settings"}
        django.setup()
        from django.db import connection

        name = connection.settings_dict["NAME"]
        if connection.vendor == "sqlite":  # on disk, as in use, and not in memory
            connection.settings_dict["TEST"]["NAME"] = f"{folder}/benchmark.sqlite3"
        connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
        try:
            yield
        finally:
            connection.creation.destroy_test_db(name, verbosity=0)
