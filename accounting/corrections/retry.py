"""Giving records a second reading."""

from collections.abc import Callable

from django.db.models import QuerySet

from accounting.corrections.moving import is_settled
from accounting.domain.counts import Counts
from accounting.ingest.storing import Store
from accounting.models import LogFile, RejectedRecord
from accounting.sources.feeds import parse_records
from accounting.sources.files import uploads
from accounting.sources.files.checkpoints import added_to_counts
from accounting.sources.files.rewinding import rewind
from accounting.sources.readers.chunks import NOT_TO_BE_RETRIED
from accounting.sql.locks import site_transaction
from portal.core.errors import Conflict, Refusal
from portal.core.models import Site


def retry_rejected(records: QuerySet[RejectedRecord], then: Callable[[Site], object]) -> int:
    """Read these again with their sources' present settings, and give the number that now pass.

    `then` is called for each site whose summaries must be updated.
    """
    stores: dict[int, Store] = {}
    passed, sites = 0, set()
    records = records.exclude(reason__in=NOT_TO_BE_RETRIED)
    for pk in list(records.values_list("pk", flat=True)):  # one by one, as each may be 1 MB
        row = RejectedRecord.objects.filter(pk=pk)
        if not (record := row.select_related("file__source__site").first()):
            continue
        source = record.file.source
        if not is_settled(source):
            raise Conflict(f'The jobs of "{source}" are being moved. Retry once that is done.')
        parsed = parse_records(source, record.text.encode())
        if parsed.rejections:
            if (reason := parsed.rejections[0].reason) != record.reason:
                row.update(reason=reason)
            continue
        store = stores.setdefault(source.pk, Store(source))
        with site_transaction(source.site):
            if row.delete()[0]:  # or else another retry has just stored it
                counts = store.add(parsed) + Counts(read=-1, rejected=-1)
                LogFile.objects.filter(pk=record.file_id).update(**added_to_counts(counts))
                passed += 1
                sites.add(source.site)
    for site in sites:
        then(site)
    return passed


def reread(file: LogFile, *, replace: bool = False) -> None:
    """Have the next run read a file from its start. The jobs that it gave stay, and count once.

    With `replace`, its records replace the stored jobs of their keys.
    """
    refuse_if_not_kept(file)
    rewind(LogFile.objects.filter(pk=file.pk), replace=replace)


def refuse_if_not_kept(file: LogFile) -> None:
    waiting = {log.name for log in uploads.waiting(file.source)}
    if file.kind == LogFile.Kind.UPLOAD and file.path not in waiting:
        raise Refusal(f"{file} was uploaded, and an upload is not kept. Upload it again instead.")
