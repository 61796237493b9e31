"""Removing what was kept only for the sake of jobs that have gone."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path

import numpy as np
from django.db.models import Q

from accounting.corrections import copies
from accounting.domain.matching import MAX_LAG, MAX_LEAD
from accounting.domain.periods import start_of
from accounting.models import Account, CeRecord, Identity, Job, LogFile, RejectedRecord
from accounting.models.corrections import Forgetting
from accounting.sources.shipper.script import UNSETTLED, stamp_of
from accounting.sql import bulk
from accounting.sql.locks import site_lock, site_transaction
from accounting.sql.lookup import columns_where
from accounting.sql.windows import windows
from accounting.summaries.sheets import stale_sheets
from portal.core.models import Site

ROWS_AT_ONCE = 50_000


def remove_leftovers(site: Site, first_kept: date) -> None:
    """Remove all else that is older than the retention period, but for what open months need."""
    _remove_ce_records(site, first_kept)
    RejectedRecord.objects.filter(
        file__source__site=site, rejected_at__date__lt=first_kept
    ).delete()
    _remove_log_files(site, first_kept)
    finished = site.forgettings.filter(finished_at__isnull=False)
    for forgetting in finished.filter(earliest_time__lt=start_of(first_kept)):
        _trim_copy(forgetting, start_of(first_kept))
    remove_unused_names(site)


def remove_unused_names(site: Site) -> None:
    """Remove accounts and identities. The search is long, so no transaction is open during it."""
    with site_lock(site):
        for model, column, users in (
            (Account, "account_id", (Job,)),
            (Identity, "identity_id", (Job, CeRecord)),
        ):
            unused = columns_where(model.objects.filter(site=site), ["id"])["id"]
            for user in users:
                used = columns_where(user.objects.filter(site=site).distinct(), [column])[column]
                unused = np.setdiff1d(unused, used)
            for sheet in stale_sheets(site):
                unused = np.setdiff1d(unused, sheet.jobs[column])
            bulk.delete_each(model, unused)


def _open_old_months(site: Site, first_kept: date) -> list[tuple[int, int]]:
    months = site.months.filter(month__lt=first_kept).exclude(frozen=True, thawed_at=None)
    in_use = months.filter(Q(frozen=True) | Q(summaries__isnull=False) | ~Q(stale_days=[]))
    return [(start_of(month.span[0]), start_of(month.span[1])) for month in in_use.distinct()]


def _remove_ce_records(site: Site, first_kept: date) -> None:
    # A CE record may be up to 28 days older than the end of its job.
    records = CeRecord.objects.filter(site=site, timestamp__lt=start_of(first_kept) - MAX_LEAD)
    for start, stop in _open_old_months(site, first_kept):
        records = records.exclude(timestamp__range=(start - MAX_LEAD, stop + MAX_LAG))
    for window in windows(records, ROWS_AT_ONCE, lambda done, total: None):
        with site_transaction(site):
            window.delete()


def _remove_log_files(site: Site, first_kept: date) -> None:
    """Remove the rows of old logs that are gone. If one turns up again, its months are frozen."""
    before = min(
        [start_of(first_kept), *(start for start, _ in _open_old_months(site, first_kept))]
    )
    last_grew_before = Q(latest_time=None, read_at__lt=datetime.fromtimestamp(before, UTC))
    old = LogFile.objects.filter(Q(latest_time__lt=before) | last_grew_before)
    old.filter(source__site=site, first_end__gt=0).update(context=b"")  # which holds jobs' records
    for file in old.filter(source__site=site, kind__in=LogFile.LOCAL_LOGS, rejected_records=None):
        if file.kind == LogFile.Kind.UPLOAD or not _is_on_disk(file):
            file.delete()


def _is_on_disk(file: LogFile) -> bool:
    """Tell whether a log is still in its folder, where with no row it would be read again."""
    try:
        stamp = stamp_of(Path(file.path).stat())
    except FileNotFoundError:
        return False
    except OSError:
        return True
    return not file.stamps or stamp in (each.rstrip(UNSETTLED) for each in file.stamps)


def _trim_copy(forgetting: Forgetting, before: int) -> None:
    earliest, path = [], forgetting.copy_path

    def kept_parts() -> Iterator[copies.Part]:
        for part in copies.parts_of(path):
            if (is_kept := part.needed_until >= before).any():
                earliest.append(int(part.needed_until[is_kept].min()))
                yield part.only(is_kept)

    with suppress(FileNotFoundError):
        copies.rewrite(path, forgetting.format, kept_parts())
    if not earliest:
        path.unlink(missing_ok=True)
    forgetting.earliest_time = min(earliest, default=None)
    forgetting.copy_bytes = path.stat().st_size if earliest else 0
    forgetting.save(update_fields=["earliest_time", "copy_bytes"])
