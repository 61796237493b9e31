"""Naming the sent months that an edit or a correction would change, before it is made."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import date
from typing import Any, Self

from django.db.models import QuerySet

from accounting.apel.choices import figures_sent
from accounting.apel.domain.figures import Shift, figures_of
from accounting.apel.domain.terms import Cause
from accounting.apel.effects import Calculator, effect
from accounting.apel.standing import Standing
from accounting.domain.message_formats import Kind
from accounting.models import Month, Publication
from accounting.summaries.summarise import summarise
from portal.core.consequences import Consequence, Watch
from portal.core.models import Site
from portal.core.text import counted

AS_SENT = "as sent"
# What differs although the totals may not.
UNDER = {
    Cause.BENCHMARKS: "under another benchmark",
    Cause.RULES: "under other VOs, groups or roles",
    Cause.NAME: "under the new name",
}


class SentMonths(Watch):
    """Watches the months that some sites have published."""

    def __init__(self, sites: Iterable[Site]) -> None:
        self._sites = list(sites)
        self._before = {each.month.pk: each for each in Standing.of_all(_sent_months(self._sites))}
        self._pairs: list[tuple[Standing, Standing]] = []
        self._calculator = Calculator()

    @classmethod
    def of_rows(cls, rows: Sequence[Any]) -> Self:
        """Watch the sites that these rows are, or belong to before or after their edit."""
        ids = {row.pk for row in rows}
        if rows and not isinstance(rows[0], Site):
            stored = type(rows[0]).objects.filter(pk__in=ids).values_list("site", flat=True)
            ids = {*stored, *(row.site_id for row in rows)}
        return cls(Site.objects.filter(pk__in=ids))

    def note_edit(self) -> bool:
        after = Standing.of_all(Month.objects.filter(pk__in=self._before)) if self._before else []
        self._pairs = [(self._before[new.month.pk], new) for new in after]
        return any(_may_change(old, new) for old, new in self._pairs)

    def consequences(self) -> list[Consequence]:
        return _grouped(
            (new, _effect_of_edit(old, new, self._calculator)) for old, new in self._pairs
        )

    def warnings(self, edit: Callable[[], object]) -> list[str]:
        return [*map(str, self.foresee(edit))]

    def changed_so_far(self, untried: Collection[date] = ()) -> list[str]:
        """Name those that corrections and edits have changed, in a rehearsal or for good.

        The months in `untried` may be changed by what a rehearsal has left out.
        """
        self.note_edit()
        touched = {
            new.month.pk: new.month.site for old, new in self._pairs if _is_unsummarised(old, new)
        }
        for site in set(touched.values()):
            summarise(site)
        if touched:
            self.note_edit()
        effects, doubtful = [], []
        for old, new in self._pairs:
            # A job record has more than the summaries show.
            is_corrected = old.month.correction_count != new.month.correction_count or (
                new.month.pk in touched and _goes_as_job_records(new)
            )
            if new.month.month in untried and not new.month.frozen:
                doubtful.append((new, ""))
            else:
                effects.append(
                    (
                        new,
                        _against_sent(new)
                        if is_corrected
                        else _effect_of_edit(old, new, self._calculator),
                    )
                )
        return [*map(str, _grouped(effects) + _grouped(doubtful, "may change"))]


def warnings_of_correction(
    site: Site, months: Iterable[date], *, is_sure: bool = True
) -> list[str]:
    """Name the sent ones among months that a correction changes, where it is not rehearsed."""
    sent = Standing.of_all(_sent_months([site]).filter(month__in=list(months)))
    verb = "changes" if is_sure else "may change"
    return [*map(str, _grouped(((standing, "") for standing in sent), verb))]


def _sent_months(sites: Iterable[Site]) -> QuerySet[Month]:
    return Month.objects.filter(site__in=sites, pk__in=Publication.objects.values("month"))


def _is_unsummarised(old: Standing, new: Standing) -> bool:
    """Tell whether a correction has come between them that the summaries have yet to take in."""
    month = new.month
    has_changed = old.month.change_count != month.change_count
    return has_changed and bool(month.stale_correction) and not month.frozen


def _may_change(old: Standing, new: Standing) -> bool:
    if new.choices.is_before_first_month(new.month.month) or new.target.obstacle:
        return False
    return _is_set_free(old, new) or bool(old.terms.changes_to(new.terms))


def _is_set_free(old: Standing, new: Standing) -> bool:
    """Tell whether an earlier change, which could not go or had to wait, can now go or wait."""
    was_stopped = old.lasting_obstacle or (old.is_closed and not new.is_closed)
    return bool(was_stopped and not new.lasting_obstacle and new.agreed_terms.changes_to(new.terms))


def _effect_of_edit(old: Standing, new: Standing, calculator: Calculator) -> str | None:
    """Say how the month would differ from what was agreed. None if the edit is not the cause."""
    if not _may_change(old, new):
        return None
    month, is_set_free = new.month, _is_set_free(old, new)
    if is_set_free and Cause.CORRECTIONS in new.agreed_terms.changes_to(new.terms):
        return None if (words := _against_sent(new)) == AS_SENT else words
    if (shift := effect(month, new.agreed_terms, new.terms, calculator)) is None:
        return None
    is_only_cause = not old.agreed_terms.changes_to(old.terms)
    if not (is_set_free or is_only_cause or effect(month, old.terms, new.terms, calculator)):
        return None
    causes = new.agreed_terms.changes_to(new.terms)
    if (shift.jobs, shift.work_hours) != (shift.sent_jobs, shift.sent_work_hours):
        causes = [cause for cause in causes if cause is Cause.NAME]
    return ", ".join([str(shift), *(UNDER[cause] for cause in causes if cause in UNDER)])


def _against_sent(standing: Standing) -> str:
    if not (_goes_as_job_records(standing) or standing.target.differs):
        return AS_SENT
    due = figures_of(Calculator().rows(standing.month, standing.terms))
    return str(Shift.between(figures_sent(standing.last), due))


def _goes_as_job_records(standing: Standing) -> bool:
    return standing.policy.format.kind is Kind.JOBS


def _grouped(
    effects: Iterable[tuple[Standing, str | None]], verb: str = "changes"
) -> list[Consequence]:
    groups: defaultdict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    for standing, words in effects:
        if words is not None:
            kind = "closed month" if standing.is_closed else "month"
            outcome = "APEL has these figures already." if words == AS_SENT else _outcome(standing)
            groups[standing.month.site.name, kind, outcome][standing.month.label] = words
    return [
        Consequence(f"This {verb} {counted(len(its), kind)} that {site} has sent", its, outcome)
        for (site, kind, outcome), its in groups.items()
    ]


def _outcome(standing: Standing) -> str:
    if standing.is_left_out or not standing.choices.settings.first_month:
        return f"APEL keeps what it has. {standing.lasting_obstacle}"
    if standing.is_closed:
        outcome = "APEL keeps what it has until you approve the change, under APEL > Approval."
    elif standing.may_lack_jobs:
        outcome = "After the restore, a change that leaves a CE with less waits for your approval."
    else:
        outcome = "APEL gets the new figures with the next publication."
    if standing.held:
        return "A month that is held stays so until APEL has cleared it, or the change is undone."
    if _goes_as_job_records(standing):
        return (
            "APEL cannot drop a job record, so a month in which a sent job goes, or gets another "
            f"benchmark, VO or name, is held until APEL has cleared it. Otherwise: {outcome}"
        )
    return outcome
