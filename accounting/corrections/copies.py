"""The copy that forgetting saves: lines of JSON, each compressed by itself, so that it can grow.

The first line says what the file is. Each of the others is a `Part`.
"""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet

from accounting.domain.columns import Column, Columns, columns_of, objects, only
from accounting.domain.entries import (
    BatchAccount,
    GridIdentity,
    LoggedJob,
    LoggedSubmission,
    OwnIdentity,
)
from accounting.domain.matching import MAX_LEAD
from accounting.ingest.twins import INTERNED
from accounting.models import Account, Identity
from accounting.models.corrections import COPY_SUFFIX
from accounting.sources.readers.chunks import Parsed
from accounting.sql.lookup import among
from portal.core.errors import Refusal
from portal.core.files import replacing

TITLE = "Site Portal: forgotten jobs, version 1"
JOBS, CE_RECORDS = "jobs", "ce_records"
SAVED_COLUMNS = {
    JOBS: [*(f"{n}_id" if n in INTERNED else n for n in LoggedJob._fields), "origin"],
    CE_RECORDS: ["job_id", "timestamp", "identity_id", "arc_id"],
}
TEXT_COLUMNS = ("job_id", "node", "all_nodes")
ACCOUNT_FIELDS = (*BatchAccount._fields, "batch_system")
IDENTITY_FIELDS = ("ce_id", "dn", "fqan", "local_user", "issuer", "token_group", "is_from_job")

Table = dict[int, dict[str, Any]]


class Part(NamedTuple):
    """Some jobs or CE records as columns, with the accounts and identities that they point to."""

    kind: str
    rows: Columns
    accounts: Table
    identities: Table

    @classmethod
    def of(cls, kind: str, rows: Columns) -> "Part":
        rows = {name: rows[name] for name in SAVED_COLUMNS[kind]}
        account_ids = rows.get("account_id", np.array([], int))
        return cls(
            kind,
            rows,
            _table(Account.objects.filter(pk__in=among(account_ids)), ACCOUNT_FIELDS),
            _table(Identity.objects.filter(pk__in=among(rows["identity_id"])), IDENTITY_FIELDS),
        )

    @property
    def needed_until(self) -> Column:
        """Give each row's time for retention. A CE record is kept as long as its job may be."""
        return self.rows["end_time"] if self.kind == JOBS else self.rows["timestamp"] + MAX_LEAD

    def only(self, wanted: Column) -> "Part":
        rows = only(self.rows, wanted)

        def used(table: Table, column: str) -> Table:
            ids = set(rows[column].tolist()) if table else set()
            return {pk: values for pk, values in table.items() if pk in ids}

        return Part(
            self.kind, rows, used(self.accounts, "account_id"), used(self.identities, "identity_id")
        )

    def batches(self) -> Iterator[Parsed]:
        """Give the rows as a reader would, so that they can be stored at any site."""
        if self.kind == CE_RECORDS:
            identities = {pk: _made(GridIdentity, row) for pk, row in self.identities.items()}
            records = self.rows | {"identity": looked_up(identities, self.rows["identity_id"])}
            yield Parsed(columns_of(LoggedJob, []), records, [], 0, 0, 0)
            return
        accounts = {pk: _made(BatchAccount, row) for pk, row in self.accounts.items()}
        own = {
            pk: _made(OwnIdentity, row) for pk, row in self.identities.items() if row["is_from_job"]
        }
        has_origin = self.rows["origin"] != 0
        for wanted, extra in ((~has_origin, ()), (has_origin, ("origin",))):
            if wanted.any():
                rows = only(self.rows, wanted)
                rows["account"] = looked_up(accounts, rows["account_id"])
                rows["identity"] = looked_up(own, rows["identity_id"])
                jobs = {name: rows[name] for name in (*LoggedJob._fields, *extra)}
                yield Parsed(jobs, columns_of(LoggedSubmission, []), [], 0, 0, 0)

    def encoded(self) -> bytes:
        rows = {name: values.tolist() for name, values in self.rows.items()}
        return _line(self._asdict() | {"rows": rows})


def is_copy(path: Path) -> bool:
    return path.name.endswith(COPY_SUFFIX)


def heading(log_format: str) -> bytes:
    return _line({"title": TITLE, "format": log_format})


def format_of(path: Path) -> str:
    """Give the format of the source whose jobs these were. It is empty if they had none."""
    return next(_lines(path))["format"]


def parts_of(path: Path) -> Iterator[Part]:
    for line in islice(_lines(path), 1, None):
        rows = {
            name: objects(values) if name in TEXT_COLUMNS else np.array(values, np.int64)
            for name, values in line["rows"].items()
        }
        # An early copy has neither of these.
        rows.setdefault("arc_id", np.zeros(len(rows["job_id"]), int))
        if line["kind"] == JOBS:
            rows.setdefault("all_nodes", np.full(len(rows["job_id"]), "", object))
        for account in line["accounts"].values():  # an early copy has KEPT>MISSED for two zones
            account["time_zone"] = account["time_zone"].partition(">")[0]
            account.setdefault("lacks_submit_times", account["batch_system"] == "records")
        tables = (
            {int(pk): row for pk, row in line[name].items()} for name in ("accounts", "identities")
        )
        yield Part(line["kind"], rows, *tables)


def rewrite(path: Path, log_format: str, parts: Iterable[Part]) -> None:
    """Replace a copy in one step. The parts may be read from it meanwhile."""
    with replacing(path) as draft:
        draft.write(heading(log_format))
        draft.writelines(part.encoded() for part in parts)


def looked_up(table: dict[int, Any], ids: Column) -> Column:
    return objects(map(table.get, ids.tolist()))


def _made(kind: Any, row: dict[str, Any]) -> object:
    """Make an account or identity. A field that an earlier release did not save has its default."""
    return kind(**{name: row[name] for name in kind._fields if name in row})


def _table(rows: QuerySet[Any], fields: tuple[str, ...]) -> Table:
    return {row.pop("pk"): row for row in rows.values("pk", *fields)}


def _line(content: dict[str, Any]) -> bytes:
    return gzip.compress(
        f"{json.dumps(content, separators=(',', ':'))}\n".encode(), compresslevel=1
    )


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    try:
        with gzip.open(path) as file:
            first = json.loads(file.readline(1000))
            if not isinstance(first, dict) or first.get("title") != TITLE:
                raise ValueError("its first line is another")
            yield first
            yield from map(json.loads, file)
    except (EOFError, ValueError, gzip.BadGzipFile, zlib.error) as error:
        raise Refusal(f"{path}: This is not a whole copy of forgotten jobs: {error}.") from error
