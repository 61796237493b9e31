"""Erasing one person: a pseudonym takes the place of their name, and no total changes."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from accounting.apel.history import publish_lock
from accounting.corrections.traces import Traces
from accounting.domain.entries import MAX_TEXT_LENGTH
from accounting.domain.pseudonyms import PSEUDONYM, Alias, is_same_dn
from accounting.models import Erasure, FrozenNames, Identity
from accounting.models.erasures import pseudonym_of
from accounting.sql.locks import no_source_lock, runs_finished, site_transaction, summaries_lock
from portal.core.erasure import rows_that_name
from portal.core.errors import Conflict, Refusal
from portal.core.json_guard import is_storable
from portal.core.models import Change, Site

OUT_OF_REACH = (
    "It cannot reach the logs, earlier backups and exports, or APEL's own copy. A cloud group's "
    "page shows a user's jobs for as long as they are in its pool's queue."
)
KEPT = "The portal keeps the name encrypted, to apply its rules and to know it in logs."


@dataclass(frozen=True)
class ErasurePlan:
    """It shows no name."""

    pseudonyms: list[str]  # one for each way in which the name is spelt
    jobs: int
    ce_records: int
    summaries: int
    saved_copies: int
    other_entries: int
    sent_months: list[str]
    is_repeat: bool

    def __repr__(self) -> str:
        """Give what a confirmation holds to. The person's jobs may still be coming in."""
        return repr(self.pseudonyms)

    @property
    def is_empty(self) -> bool:
        counts = self.jobs, self.ce_records, self.summaries, self.saved_copies, self.other_entries
        return not (any(counts) or self.sent_months)

    @property
    def sentences(self) -> list[str]:
        found = [
            f"The name is replaced by {' and '.join(self.pseudonyms)}. Jobs: {self.jobs:,}; CE "
            f"records: {self.ce_records:,}; summaries: {self.summaries:,}; saved copies: "
            f"{self.saved_copies:,}; rules, rejected records, VMs and log entries: "
            f"{self.other_entries:,}. "
            "No total changes, here or at APEL. This cannot be undone.",
            OUT_OF_REACH,
            KEPT,
        ]
        if self.is_repeat:
            found.insert(0, "This name has been erased before.")
        if self.sent_months:
            found.append(
                f"These months have gone to APEL with the name: {', '.join(self.sent_months)}. To "
                "correct them, the portal keeps it, unseen, in its record of what was sent and in "
                "their messages. Each goes with the name again."
            )
        return found


def plan_erasure(sites: Sequence[Site], *, dn: str = "", user: str = "") -> ErasurePlan:
    """Refuse a name that is nowhere, as a typing error would pass for an erasure."""
    aliases = _aliases(sites, dn, user)
    earlier = [each for each in Erasure.objects.filter(site__in=sites) if _is_of(each, aliases)]
    found = [Traces(site, alias) for site in sites for alias in aliases]
    months = {str(last.month) for traces in found for last in traces.sent}
    elsewhere = sum(rows.count() for alias in aliases for rows in rows_that_name(alias.name))
    in_texts = sum(len(edits) for traces in found for edits in traces.texts.values())
    plan = ErasurePlan(
        pseudonyms=sorted({each.pseudonym for each in earlier or aliases}),
        jobs=sum(traces.jobs.count() for traces in found),
        ce_records=sum(traces.ce_records.count() for traces in found),
        summaries=sum(traces.summaries.count() for traces in found),
        saved_copies=sum(len(traces.saved_copies) for traces in found),
        other_entries=in_texts + elsewhere,
        sent_months=sorted(months),
        is_repeat=bool(earlier),
    )
    if plan.is_empty and not earlier:
        whole = "the whole DN" if dn else "it in the same letter case"
        raise Refusal(f"No job or record has this name, so nothing was erased. Give {whole}.")
    return plan


@transaction.atomic
def begin_erasure(sites: Sequence[Site], *, dn: str = "", user: str = "") -> list[Erasure]:
    """Note what `carry_out` is to do. A site without the name is kept from storing it later."""
    aliases = _aliases(sites, dn, user)
    for name, pseudonym in aliases:
        for rows in rows_that_name(name):  # here, where it is still known who asks
            rows.update(user=pseudonym)
    return [note_erasure(site, alias) for alias in aliases for site in sites]


def note_erasure(site: Site, alias: Alias) -> Erasure:
    earlier = (erasure for erasure in site.erasures.all() if _is_of(erasure, [alias]))
    erasure = next(earlier, None) or Erasure(site=site, pseudonym=alias.pseudonym)
    erasure.name, erasure.digest = alias.name, erasure.digest_of(alias.name)
    erasure.finished_at = None
    erasure.save(update_fields=["name", "finished_at"] if erasure.pk else None)
    return erasure


def carry_out(erasure: Erasure) -> None:
    """Wait for whatever is reading or publishing the site's jobs. After a kill, run it again."""
    site = erasure.site
    with runs_finished(site), no_source_lock(site):
        erasure.refresh_from_db()
        if erasure.finished_at:
            return
        if site.departures.exists() or site.forgettings.filter(finished_at=None).exists():
            raise Conflict(
                f"Jobs of {site} are being moved or forgotten. The erasure follows that."
            )
        traces = Traces(site, erasure.alias)
        with publish_lock(site), summaries_lock(site):
            erasure.sent_months |= {last.month.label: Erasure.mark_of(last) for last in traces.sent}
            erasure.is_in_force = True
            with site_transaction(site):
                traces.hide_in_jobs_and_summaries()
                erasure.save(update_fields=["sent_months", "is_in_force"])
        traces.hide_in_texts()
        traces.hide_in_saved_copies()
        erasure.finished_at = timezone.now()
        with transaction.atomic():
            erasure.save(update_fields=["finished_at"])
            Change.record(erasure, {"erased": (False, True)})


def carry_out_owed(site: Site) -> None:
    """Carry out those that came with a source from another site, or that a kill has cut short."""
    for erasure in site.erasures.filter(finished_at=None):
        with suppress(Conflict):  # the schedule tries again
            carry_out(erasure)


def _aliases(sites: Iterable[Site], dn: str, user: str) -> list[Alias]:
    """Give the name in each way that is stored, or else as it was typed."""
    if bool(dn.strip()) == bool(user.strip()):
        raise Refusal("Give either a DN or a user name.")
    name = dn.strip() or user.strip()
    if len(name) > MAX_TEXT_LENGTH or not is_storable(name):
        raise Refusal("No log can hold such a name.")
    if PSEUDONYM.match(name):
        raise Refusal("That is a pseudonym already.")
    spellings = {each for each in _stored_dns(sites) if is_same_dn(each, name)} if dn else set()
    return [Alias(each, pseudonym_of(each)) for each in sorted(spellings or {name})]


def _stored_dns(sites: Iterable[Site]) -> set[str]:
    identities = Identity.objects.filter(site__in=sites).order_by().values_list("dn", flat=True)
    names = set(identities.distinct())
    frozen = FrozenNames.objects.filter(month__site__in=sites).values_list(
        "by_pseudonym", flat=True
    )
    return names.union(*(each.values() for each in frozen.iterator(1)))


def _is_of(erasure: Erasure, aliases: Iterable[Alias]) -> bool:
    return any(erasure.digest == erasure.digest_of(alias.name) for alias in aliases)
