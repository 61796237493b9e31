"""Bringing a restored database up to date with what APEL was given after its backup."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q

from accounting.apel import sent_record
from accounting.apel.history import discard
from accounting.apel.pause import Pause, notice, set_pauses
from accounting.apel.sent_record import SentMonth, SentSite
from accounting.apel.transport.outbox import OUTBOX_FOLDER
from accounting.models import HeldMonth, Month, OutboxMessage, Publication, SentJobs
from portal.core.errors import Refusal
from portal.core.models import Change, Site

logger = logging.getLogger(__name__)


def note_what_has_left(former_data_dir: Path | None) -> None:
    """Note which of the backup's messages have left since, so that they cannot be taken back."""
    if former_data_dir and not any(sent_record.sites_in(former_data_dir)):
        raise Refusal(
            f"{former_data_dir} has no record in {sent_record.FOLDER} of what was sent to APEL. "
            "Give the old portal's data folder, or leave out --sent."
        )
    folder = former_data_dir or settings.DATA_DIR
    recorded = {each.id for each in sent_record.sites_in(folder)}
    waiting = OutboxMessage.objects.filter(sent_at=None, publication__month__site__in=recorded)
    names = waiting.values_list("publication", "name")
    left = {pk for pk, name in names if not (folder / OUTBOX_FOLDER / name).exists()}
    Publication.objects.filter(pk__in=left).update(left_at=F("published_at"))


def catch_up_and_pause(made_at: str, former_data_dir: Path | None) -> None:
    """Take over each later ledger, and pause every site that does accounting."""
    folders = filter(None, (settings.DATA_DIR, former_data_dir))
    records = [record for folder in folders for record in sent_record.sites_in(folder)]
    known = {site for site, its in _by_site(records).items() if _catch_up(site, its)}
    sites = Site.objects.filter(Q(months__isnull=False) | Q(log_sources__isnull=False)).distinct()
    set_pauses({site: Pause(made_at, site in known) for site in sites})
    for site in sites:
        logger.warning("%s", notice(site))
    transaction.on_commit(lambda: _record_anew(known))


def _by_site(records: list[SentSite]) -> dict[Site, list[SentSite]]:
    """Find each record's site. An id may since have gone to another site, and so may a name."""
    sites, found = list(Site.objects.all()), {}
    for site in sites:
        if its := [each for each in records if each.id == site.pk and each.was_named(site.name)]:
            found[site] = its
    unclaimed = [each for each in records if not any(each in its for its in found.values())]
    for name in dict.fromkeys(each.names[0] for each in unclaimed):
        its = [each for each in unclaimed if each.names[0] == name]
        namesake = Site.objects.filter(name__iexact=name).first()
        if namesake and namesake not in found:
            found[namesake] = its
        elif any(each.months for each in its):  # the site was added after the backup
            free_name = f"{name}-{uuid4().hex[:4]}" if namesake else name
            found[Site.objects.create(name=free_name)] = its
    return found


def _catch_up(site: Site, records: Iterable[SentSite]) -> bool:
    """Tell whether the record is whole: it reads, and is nowhere older than the backup."""
    by_version = sorted((sent for each in records for sent in each.months), key=lambda m: m.version)
    latest, is_whole = {sent.month: sent for sent in by_version}, True
    stored = dict(site.months.values_list("month", "ledger_version"))
    for first_day, sent in latest.items():
        if sent.version > stored.get(first_day, 0):
            is_whole &= _take_over(site, sent)
    return is_whole and all(
        version <= (latest[first_day].version if first_day in latest else 0)
        for first_day, version in stored.items()
    )


def _take_over(site: Site, sent: SentMonth) -> bool:
    try:
        publication, marks = sent.read()
    except (KeyError, TypeError, ValueError):
        logger.warning("%s is damaged, and is left out.", sent.path)
        return False
    month, _ = Month.objects.get_or_create(site=site, month=sent.month)
    # The backup's messages would put older figures in the place of those that APEL has.
    discard(OutboxMessage.objects.filter(publication__month=month, sent_at=None))
    HeldMonth.objects.filter(month=month).delete()
    month.sent_jobs.all().delete()
    month.ledger_version = sent.version
    if publication:
        _add_publication(month, publication)
        SentJobs.objects.bulk_create(SentJobs(month=month, day=d, marks=marks[d]) for d in marks)
    else:
        month.publications.all().delete()
    month.save(update_fields=["ledger_version", "correction_count"])
    Change.record(month, {"restored": ("as last published", "as in the backup")})
    return True


def _add_publication(month: Month, fields: dict[str, Any]) -> None:
    month.publications.update(ledger={}, agreed_terms={})
    # Its messages may or may not have left, so it can neither be taken back nor pass for sent.
    month.publications.create(**fields, complete=True, resend=True, left_at=fields["published_at"])
    # The corrections that it took in are lost, and any that follow need not be the same ones.
    if (agreed := fields["agreed_terms"]["correction_count"]) > month.correction_count:
        month.correction_count = agreed + 1


def _record_anew(known: set[Site]) -> None:
    """File the records under the sites' present ids. That of a site which is lost stays lost."""
    for site in known:
        sent_record.keep_up(site)
    sent_record.keep_only(set(Site.objects.values_list("pk", flat=True)))
