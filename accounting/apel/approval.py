"""The months that wait for approval, with what approving would do, and approving them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from accounting.apel.choices import figures_sent
from accounting.apel.domain.figures import Figure, Shift, shifts
from accounting.apel.domain.terms import Cause
from accounting.apel.history import publish_lock
from accounting.apel.standing import Standing
from accounting.models import Month, Publication, Review
from accounting.summaries.summarise import summarise
from portal.core.errors import Conflict
from portal.core.models import Change, Site
from portal.core.previews import CHANGED_SINCE, fingerprint

COLUMNS = ("site", "month", "ce", "vo", *Shift._fields)


@dataclass(frozen=True)
class Wait:
    """A month that waits, and the figures that APEL would get of it."""

    standing: Standing
    causes: list[Cause]
    figures: list[Figure]

    @property
    def month(self) -> Month:
        return self.standing.month

    @property
    def sent(self) -> list[Figure]:
        return figures_sent(self.standing.last)

    @property
    def agreed_at(self) -> datetime:
        return self.standing.last.agreed_at if self.standing.last else self.standing.now

    @cached_property
    def total(self) -> Shift:
        return Shift.between(self.sent, self.figures)

    @cached_property
    def by_ce_and_vo(self) -> dict[tuple[str, str], Shift]:
        return shifts(self.sent, self.figures)

    @property
    def rows(self) -> list[dict[str, Any]]:
        place = {"site": self.month.site.name, "month": self.month.label}
        return [
            place | {"ce": ce, "vo": vo} | shift._asdict()
            for (ce, vo), shift in self.by_ce_and_vo.items()
        ]

    @property
    def fingerprint(self) -> str:
        """The text that stands for these figures, and for what has led to them."""
        return fingerprint((_terms_judged(self.standing), self.figures))


def waits(months: QuerySet[Month]) -> list[Wait]:
    return waits_among(Standing.of_all(months.filter(pk__in=Publication.objects.values("month"))))


def waits_among(standings: Iterable[Standing]) -> list[Wait]:
    """Give the months that wait. One is read only if it has changed since its last review."""
    doubtful = [each for each in standings if each.may_need_approval]
    stored = Review.objects.filter(publication__in=[each.last for each in doubtful])
    return _judged(doubtful, {row.key: row for row in stored})


def review(standing: Standing) -> Review:
    """Judge a published month, and store the result."""
    causes = [cause.name for cause in standing.unapproved]
    found = Review(
        publication=standing.last,
        key=_key(standing),
        causes=causes,
        figures=standing.target.figures if causes else [],
    )
    with transaction.atomic():
        # The month may have been taken back meanwhile, or be reviewed by two at once.
        if Publication.objects.select_for_update().filter(pk=found.publication_id).values("pk"):
            Review.objects.filter(publication=found.publication_id).delete()
            found.save()
    return found


def approve(site: Site, months: QuerySet[Month], shown: Collection[str] | None) -> list[Wait]:
    """Let those of the site's months that wait go with its next publication.

    With `shown`, the months must all wait, and have these fingerprints, or none is approved.
    """
    summarise(site)
    with publish_lock(site):
        standings = Standing.of_all(months.filter(site=site))
        found = _judged((each for each in standings if each.may_need_approval), reviews={})
        if shown is not None and sum(w.fingerprint in shown for w in found) != len(standings):
            raise Conflict(CHANGED_SINCE)
        for wait in found:
            wait.standing.refuse_if_obstructed()
        with transaction.atomic():
            for wait in found:
                agree(wait.standing)
                _log(wait)
    return found


def agree(standing: Standing) -> None:
    """Take a published month's present terms as those on which it may go."""
    if last := standing.last:
        last.agreed_terms, last.agreed_at = standing.terms.as_json(), standing.now
        last.predates_restore = False
        last.save(update_fields=["agreed_terms", "agreed_at", "predates_restore"])


def _judged(standings: Iterable[Standing], reviews: dict[str, Review]) -> list[Wait]:
    # A copy is reviewed, so that the records which it reads are not kept.
    reviewed = ((each, reviews.get(_key(each)) or review(replace(each))) for each in standings)
    return [
        Wait(standing, [Cause[name] for name in found.causes], [*map(Figure._make, found.figures)])
        for standing, found in reviewed
        if found.causes
    ]


def _log(wait: Wait) -> None:
    total = wait.total
    changes: dict[str, tuple[object, object]] = {
        "approved": (False, True),
        "jobs at APEL": (total.sent_jobs, total.jobs),
        "work hours at APEL": (total.sent_work_hours, total.work_hours),
    }
    Change.record(wait.month, changes)


def _terms_judged(standing: Standing) -> object:
    """Give the publication and the terms, without the end of the grace period, which moves."""
    terms, policy = standing.terms, standing.policy
    timeless = replace(policy, local_before=policy.local_before and 1)
    return standing.last and standing.last.pk, replace(terms, policy=timeless)


def _key(standing: Standing) -> str:
    month, last = standing.month, standing.last
    state = month.change_count, month.rules_digest, standing.is_closed, standing.may_lack_jobs
    return fingerprint((_terms_judged(standing), last and last.agreed_terms, state))
