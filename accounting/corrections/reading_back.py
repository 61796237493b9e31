"""Storing forgotten jobs and CE records again, from their saved copy, in any source."""

from collections.abc import Generator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from accounting.corrections.copies import CE_RECORDS, JOBS, Part, parts_of
from accounting.domain.columns import Column, Columns, columns_of, objects
from accounting.domain.counts import jobs_and_records
from accounting.domain.entries import (
    BatchAccount,
    GridIdentity,
    LoggedJob,
    LoggedSubmission,
    OwnIdentity,
)
from accounting.models import LogSource
from accounting.models.corrections import Forgetting
from accounting.sources.base import Delivery, Feed
from accounting.sources.readers.chunks import Parsed
from portal.core.errors import Refusal


def saved_copy(forgetting: Forgetting) -> Path:
    """Give the copy, or say why it cannot be read back."""
    if not forgetting.finished_at:
        raise Refusal("These jobs are still being forgotten. Read them back once that is done.")
    if not (forgetting.copy and forgetting.copy.exists()):
        raise Refusal("There is no copy: nothing was forgotten, or the copy has been removed.")
    return forgetting.copy


def plan_reading_back(forgetting: Forgetting, source: LogSource) -> list[str]:
    """Say what reading the copy into this source would do, or refuse it."""
    saved_copy(forgetting)
    if forgetting.format not in ("", source.format):
        raise Refusal(f"Choose a source of these jobs' format, {forgetting.get_format_display()}.")
    return [
        f"Up to {jobs_and_records(forgetting.jobs, forgetting.ce_records)} will be stored in "
        f'the source "{source}" of {source.site}, in its cluster and its time zone.',
        "Those that the site has already count once. Frozen months take none.",
    ]


class CopyFeed(Feed):
    """Keeps no position: if a run is cut short, the next finds its first part stored already."""

    def deliveries(self) -> Generator[Delivery, None, None]:
        # CE records go first, so that no job is taken for a local one meanwhile.
        passes = list(product((CE_RECORDS, JOBS), self.paths or ()))
        for done, (kind, path) in enumerate(passes):
            for part in parts_of(path):
                if part.kind != kind:
                    continue
                batches = self._jobs(part) if kind == JOBS else [_ce_records(part)]
                for records in batches:
                    yield Delivery(records, lambda _: None, done, len(passes), repeats=True)

    def _jobs(self, part: Part) -> Generator[Parsed, None, None]:
        formats = {pk: account["batch_system"] for pk, account in part.accounts.items()}
        for other in sorted(set(formats.values()) - {self.source.format}):
            error = f"Jobs of the format {other} were left out. Read them into a source of it."
            if error not in self.errors:
                self.errors.append(error)
        fits = _looked_up(formats, part.rows["account_id"]) == self.source.format
        has_origin = part.rows["origin"] != 0
        accounts = {pk: _made(BatchAccount, row) for pk, row in part.accounts.items()}
        own = {
            pk: _made(OwnIdentity, row) for pk, row in part.identities.items() if row["is_from_job"]
        }
        for wanted, extra in ((~has_origin, ()), (has_origin, ("origin",))):
            rows = part.only(fits & wanted).rows
            rows["account"] = _looked_up(accounts, rows["account_id"])
            rows["identity"] = _looked_up(own, rows["identity_id"])
            jobs = {name: rows[name] for name in (*LoggedJob._fields, *extra)}
            skipped = int(np.count_nonzero(~fits & wanted))
            yield Parsed(jobs, columns_of(LoggedSubmission, []), [], skipped, 0, 0)


def _ce_records(part: Part) -> Parsed:
    identities = {pk: _made(GridIdentity, row) for pk, row in part.identities.items()}
    records: Columns = part.rows | {"identity": _looked_up(identities, part.rows["identity_id"])}
    return Parsed(columns_of(LoggedJob, []), records, [], 0, 0, 0)


def _made(kind: Any, row: dict[str, Any]) -> object:
    """Make an account or identity. A field that an earlier release did not save has its default."""
    return kind(**{name: row[name] for name in kind._fields if name in row})


def _looked_up(table: dict[int, Any], ids: Column) -> Column:
    return objects(map(table.get, ids.tolist()))
