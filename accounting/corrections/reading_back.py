"""Storing forgotten jobs and CE records again, from their saved copy, in any source."""

from collections.abc import Generator, Iterator
from itertools import product
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from accounting.corrections.consequences import for_shippers
from accounting.corrections.copies import CE_RECORDS, JOBS, Part, looked_up, parts_of
from accounting.domain.columns import columns_of
from accounting.domain.corrections import Correction
from accounting.domain.entries import LoggedJob, LoggedSubmission
from accounting.models import LogSource
from accounting.models.corrections import Forgetting
from accounting.sources.base import Delivery, Feed
from accounting.sources.readers.chunks import Parsed
from portal.core.errors import Refusal
from portal.core.models import Change


def feed_of_copy(forgetting: Forgetting, source: LogSource) -> "CopyFeed":
    """Give the feed that reads the saved copy into this source, or say why there is none."""
    if not forgetting.finished_at:
        raise Refusal("These jobs are still being forgotten. Read them back once that is done.")
    if not (forgetting.copy and forgetting.copy.exists()):
        raise Refusal("There is no copy: nothing was forgotten, or the copy has been removed.")
    if forgetting.jobs and forgetting.format not in ("", source.format):
        raise Refusal(f"Choose a source of these jobs' format, {forgetting.get_format_display()}.")
    return CopyFeed(source, [forgetting.copy])


class CopyFeed(Feed):
    """Keeps no position: if a run is cut short, the next finds its first part stored already."""

    correction = Correction.READ_BACK

    def deliveries(self) -> Generator[Delivery, None, None]:
        # CE records go first, so that no job is taken for a local one meanwhile.
        passes = list(product((CE_RECORDS, JOBS), self.paths or ()))
        for done, (kind, path) in enumerate(passes):
            for part in parts_of(path):
                if part.kind != kind:
                    continue
                for records in self._jobs(part) if kind == JOBS else part.batches():
                    yield Delivery(records, lambda _: None, done, len(passes), repeats=True)

    def release(self) -> None:
        """Note that the copies are back, and put the source back on the schedule if it may be."""
        if self.errors:
            return
        with transaction.atomic():
            read = [each for each in Forgetting.objects.all() if self._has_read(each.copy)]
            Forgetting.objects.filter(pk__in=[each.pk for each in read]).update(
                read_back_to=self.source, read_back_at=timezone.now()
            )
            self.notes += _resume(self.source)
        for other in dict.fromkeys(each.source for each in read):
            if other and other != self.source:
                self.notes += _on_the_first_source(other, self.source)

    def _has_read(self, copy: Path | None) -> bool:
        return copy is not None and copy.name in {path.name for path in self.paths or ()}

    def _jobs(self, part: Part) -> Iterator[Parsed]:
        formats = {pk: account["batch_system"] for pk, account in part.accounts.items()}
        for other in sorted(set(formats.values()) - {self.source.format}):
            error = f"Jobs of the format {other} were left out. Read them into a source of it."
            if error not in self.errors:
                self.errors.append(error)
        fits = looked_up(formats, part.rows["account_id"]) == self.source.format
        yield from part.only(fits).batches()
        if skipped := int((~fits).sum()):
            yield Parsed(
                columns_of(LoggedJob, []), columns_of(LoggedSubmission, []), [], skipped, 0, 0
            )


def _resume(source: LogSource) -> Iterator[str]:
    """Enable a source that forgetting took off the schedule, once all that it lost is back."""
    source.refresh_from_db(fields=["enabled"])
    if source.enabled:
        return
    if cause := source.forgettings.filter(keeps_source_off=True).first():
        since = source.forgettings.filter(pk__gte=cause.pk, copy_bytes__gt=0)
        if not (missing := since.exclude(read_back_to=source, read_back_at__isnull=False).first()):
            _enable(source)
            yield f'The source "{source}" goes back on the schedule.'
            yield from for_shippers(source, "can then send again")
            return
        yield (
            f'The source "{source}" stays off the schedule, or it would read back other forgotten '
            f"jobs too: {missing}. Enable it when you want those."
        )
    elif source.paths or source.shippers.exists():
        yield f'The source "{source}" is not enabled, so its logs are not read until you enable it.'
    yield from for_shippers(source, "are refused until then")


def _enable(source: LogSource) -> None:
    """Leave the reading of its logs, which repeat the copy, to the schedule. `save` would not."""
    LogSource.objects.filter(pk=source.pk).update(enabled=True)
    source.forgettings.update(keeps_source_off=False)
    Change.record(source, {"enabled": (False, True)})


def _on_the_first_source(first: LogSource, taker: LogSource) -> Iterator[str]:
    if not first.enabled:
        yield f'The source "{first}", which first had these jobs, stays off the schedule.'
        yield from for_shippers(first, f'are refused. Connect those hosts to "{taker}" instead')
    elif (first.site_id, first.cluster) != (taker.site_id, taker.cluster):
        yield (
            f'The source "{first}", which first had these jobs, is enabled. Any that it reads '
            "again count twice."
        )
