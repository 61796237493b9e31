"""What a run would do. It is the run's own code that finds out, in a rehearsal."""

from collections.abc import Callable, Collection, Generator
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial

from accounting.apel.foresight import SentMonths, warnings_of_correction
from accounting.corrections.consequences import Forecast, months_served
from accounting.corrections.moved import Moved
from accounting.corrections.reading_back import feed_of_copy
from accounting.corrections.retry import refuse_if_not_kept, reread
from accounting.corrections.scope import Scope
from accounting.domain.counts import Counts, jobs_and_records
from accounting.domain.periods import month_of
from accounting.ingest.runs import store_between_moves
from accounting.models import Forgetting, LogFile, LogSource
from accounting.sources.base import Delivery, Feed
from accounting.sources.feeds import feed_for
from accounting.sources.files import uploads
from accounting.sql.rehearsal import rehearsal
from portal.core.text import counted

# It bounds the time that a page takes.
RECORDS_FOR_A_PAGE = 200_000
SHIPPED = (LogFile.Kind.SHIPPED_FILE, LogFile.Kind.SHIPPED_RECORDS)
ON_ANOTHER_HOST = (
    "This log lies on another host, so the portal cannot say beforehand what it will add or "
    "replace. Its shipper sends it again at its next run. To see the counts first, upload a copy."
)


@dataclass(frozen=True)
class ReadingPlan(Forecast):
    counts: Counts | None  # None where they cannot be known
    is_partial: bool = False  # the logs hold more than was tried
    moved: Moved = field(default_factory=Moved)

    def __repr__(self) -> str:
        """Give what a confirmation holds to. A live log gains new jobs while the page is open."""
        return repr(self.counts and (self.counts.replaced, self.counts.rematched, self.moved))


def plan_upload(source: LogSource, token: str, *, replace: bool) -> ReadingPlan:
    with rehearsal(source.site):
        uploads.confirm(source, token, replace=replace)
        return try_feed(feed_for(source), partial(_replaceable, source, replace))


def plan_rereading(file: LogFile, *, replace: bool) -> ReadingPlan:
    refuse_if_not_kept(file)
    if file.kind in SHIPPED:
        months = _replaceable(file.source, replace)
        warnings = warnings_of_correction(file.source.site, months, is_sure=False)
        return ReadingPlan(None, is_partial=True, warnings=warnings, details=[ON_ANOTHER_HOST])
    with rehearsal(file.source.site):
        reread(file, replace=replace)
        return try_feed(feed_for(file.source), partial(_replaceable, file.source, replace))


def plan_reading_back(forgetting: Forgetting, source: LogSource) -> ReadingPlan:
    feed_of_copy(forgetting, source)  # which refuses before anything is tried
    with rehearsal(source.site):
        feed = feed_of_copy(forgetting, LogSource.objects.get(pk=source.pk))
        plan = try_feed(feed, partial(_months_of_copy, forgetting, source))
        feed.release()
    opening = (
        f"The copy of {jobs_and_records(forgetting.jobs, forgetting.ce_records)} is read into "
        f'the source "{source.name}" of {source.site}, in its cluster and its time zone.'
    )
    return replace(plan, details=list(dict.fromkeys([opening, *plan.details, *feed.notes])))


def try_feed(feed: Feed, untried: Callable[[], Collection[date]]) -> ReadingPlan:
    """Store what the feed gives, and say what came of it. Call it within a `rehearsal`.

    If it gives too much for a page, `untried` names the months that the rest may correct.
    """
    start, sent = _Start(feed, RECORDS_FOR_A_PAGE), SentMonths([feed.source.site])
    counts, moved = store_between_moves(start, lambda done, total: None)
    sentences = [*moved.forecast(feed.source), *counts.forecast, *feed.notes, *feed.errors]
    if start.is_cut:
        limit = (
            f"This preview tried only the first {counted(counts.read, 'record')}, and cannot say "
            "what the rest will do. accounting_ingest --dry-run tries them all."
        )
        sentences.insert(0, limit)
    warnings = sent.changed_so_far(untried() if start.is_cut else ())
    return ReadingPlan(counts, start.is_cut, moved, warnings=warnings, details=sentences)


def _replaceable(source: LogSource, replace: bool) -> set[date]:
    return months_served(Scope(source.site, source)) if replace else set()


def _months_of_copy(forgetting: Forgetting, source: LogSource) -> list[date]:
    if forgetting.month:
        return [forgetting.month]
    months = source.site.months.filter(month__gte=month_of(forgetting.earliest_time or 0))
    return list(months.values_list("month", flat=True))


class _Start(Feed):
    """The first deliveries of another feed."""

    def __init__(self, whole: Feed, most_records: int) -> None:
        super().__init__(whole.source, whole.paths)
        self._whole, self._most_records = whole, most_records
        self.replace, self.correction, self.is_cut = whole.replace, whole.correction, False

    def deliveries(self) -> Generator[Delivery, None, None]:
        given = 0
        with closing(self._whole.deliveries()) as deliveries:
            for delivery in deliveries:
                if given >= self._most_records:
                    self.is_cut = True
                    return
                given += delivery.records.read
                yield delivery
