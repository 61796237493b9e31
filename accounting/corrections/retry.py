"""Giving records a second reading."""

from collections.abc import Callable

from django.db.models import QuerySet

from accounting.corrections.moving import is_settled
from accounting.ingest.retrying import retry, worth_retrying
from accounting.ingest.storing import Store
from accounting.models import LogFile, RejectedRecord
from accounting.sources.files import uploads
from accounting.sources.files.rewinding import rewind
from portal.core.errors import Conflict, Refusal
from portal.core.models import Site


def retry_rejected(records: QuerySet[RejectedRecord], then: Callable[[Site], object]) -> int:
    """Read these again with their sources' present settings, and give the number that now pass.

    `then` is called for each site whose summaries must be updated.
    """
    stores: dict[int, Store] = {}
    passed, sites = 0, set()
    for record in worth_retrying(records):
        source = record.file.source
        if not is_settled(source):
            raise Conflict(f'The jobs of "{source}" are being moved. Retry once that is done.')
        if retry(record, stores.setdefault(source.pk, Store(source))):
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
