"""What follows when a site loses a source's jobs, for the previews of forgetting and moving."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date

from django.db.models import Exists

from accounting.apel.standing import Standing
from accounting.corrections.scope import Scope
from accounting.domain.message_formats import FORMATS, Kind
from accounting.models import LogSource
from accounting.summaries.records import jobs_of_ce_record
from portal.core.models import Site
from portal.core.text import counted


def for_apel(site: Site, months: Iterable[date]) -> Iterator[str]:
    labels = defaultdict(list)
    for standing in Standing.of_all(site.months.filter(month__in=list(months))):
        if not (last := standing.last):
            continue
        if standing.is_left_out:
            outcome = f"APEL keeps these jobs of {site}, which no longer publishes their months"
        elif FORMATS[last.message_format].kind is Kind.JOBS:
            outcome = f"Months that {site} sent as job records are held until APEL clears them"
        else:
            outcome = f"The next publication withdraws these jobs of {site} from APEL"
        labels[outcome].append(standing.month.label)
    return (f"{outcome}: {', '.join(its)}." for outcome, its in labels.items())


def for_other_jobs(scope: Scope) -> Iterator[str]:
    others = scope.site.accounts.exclude(source=scope.source)
    if not others.exists():
        return
    in_use = scope.ce_records.filter(Exists(jobs_of_ce_record().filter(account__in=others)))
    if records := in_use.count():
        yield (
            f"Jobs that stay at {scope.site} use {counted(records, 'CE record')} of these, and "
            "become local jobs."
        )


def for_shippers(source: LogSource, what: str) -> Iterator[str]:
    """Say what becomes of the source's shippers, if it has any."""
    if hosts := ", ".join(source.shippers.values_list("host", flat=True)):
        yield f"Its shippers ({hosts}) {what}."
