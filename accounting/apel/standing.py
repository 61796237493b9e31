"""The second step of publishing: what may go now, and why the rest may not.

Runs, previews, pages, findings and retention all read a month's standing. Every rule on what goes
to APEL belongs here, or in the policy that the standing takes from the site's choices.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta
from enum import StrEnum
from functools import cached_property
from typing import Self

from django.db.models import QuerySet
from django.utils import timezone

from accounting.apel.choices import Choices, figures_sent
from accounting.apel.domain.figures import lowers_a_ce
from accounting.apel.domain.messages import Message
from accounting.apel.domain.policy import Hosts, Omission, Policy, SentWithoutVo
from accounting.apel.domain.terms import Cause, Terms
from accounting.apel.effects import Calculator, effect
from accounting.apel.names import name_at_apel
from accounting.apel.pause import Pause, pauses
from accounting.apel.sent_jobs import SentJobRecords
from accounting.apel.targets.base import Target
from accounting.apel.targets.jobs import JobTarget
from accounting.apel.targets.summaries import SummaryTarget
from accounting.domain.attribution import Attribution
from accounting.domain.basis import Basis
from accounting.domain.message_formats import Kind
from accounting.models import (
    ATTRIBUTION_ROWS,
    HeldMonth,
    Month,
    OutboxMessage,
    Publication,
    attribution_for,
)
from accounting.models.broker import enabled_broker
from accounting.models.publishing import KEPT_BACK
from accounting.summaries.records import jobs_by_kind
from portal.core.errors import Refusal
from portal.core.models import Site

NO_FIRST_MONTH = "Nothing is published until the site's publishing settings give a first month."
PAUSED = "Publishing is paused after a restore, until you resume it."
WITHDRAW = "Forget its jobs, and publish or approve the month, which withdraws them."


class Owed(StrEnum):
    """Why APEL does not have jobs that it should. Each reads on from "3 jobs are"."""

    UNPUBLISHED = "due but not published"
    UNSENT = "published but not sent"
    HELD = "in a held month"
    NO_BENCHMARK = "waiting for a benchmark"
    NO_VO = "waiting for a VO"
    NO_FIRST_MONTH = "waiting for the site's first month to publish"
    UNAPPROVED = "in a month that waits for approval"


@dataclass
class Standing:
    """How one month stands with APEL. It takes no lock, and stores nothing.

    The month's summaries or jobs are read only for an answer that needs them.
    """

    month: Month
    choices: Choices
    attribution: Attribution
    last: Publication | None
    held: HeldMonth | None
    pause: Pause | None
    now: datetime
    # Whether all of the month is asked for, changed or not.
    again: bool = False

    @classmethod
    def of(cls, month: Month, *, again: bool = False) -> Self:
        [standing] = cls.of_all(Month.objects.filter(pk=month.pk))
        return replace(standing, again=again)

    @classmethod
    def of_all(cls, months: QuerySet[Month]) -> list[Self]:
        """Give the months' standings, oldest first, in a fixed number of queries."""
        # A month is read before its data, so a change in between shows at the next run.
        rows = list(months.select_related("site").order_by("month", "site"))
        ids = {month.site_id for month in rows}
        sites = Site.objects.filter(pk__in=ids).prefetch_related(*ATTRIBUTION_ROWS)
        choices, rules = Choices.of_sites(ids), {site.pk: attribution_for(site) for site in sites}
        last = {each.month_id: each for each in Publication.objects.latest_of(months)}
        held = {each.month_id: each for each in HeldMonth.objects.filter(month__in=months)}
        paused, now = pauses(), timezone.now()
        return [
            cls(m, choices[pk], rules[pk], last.get(m.pk), held.get(m.pk), paused.get(pk), now)
            for m in rows
            if (pk := m.site_id) in rules  # unless the site has just been deleted
        ]

    @cached_property
    def policy(self) -> Policy:
        policy = self.choices.policy(self.month.month, self.last, self.now)
        sent = SentJobRecords(self.month.site)
        policy = replace(policy, without_vo=replace(policy.without_vo, has=sent.has_record))
        policy = replace(policy, name_at_apel=name_at_apel(self.month, self.last))
        # A month that is not published at all can still be previewed.
        is_too_early = self.choices.is_before_first_month(self.month.month)
        return replace(policy, hosts=Hosts()) if is_too_early else policy

    @cached_property
    def terms(self) -> Terms:
        month, rules = self.month, list(self.attribution.rules)
        benchmarks = self.attribution.valid_within(*month.span)
        return Terms(
            month.site.name,
            rules,
            benchmarks,
            self.policy,
            month.correction_count,
            self.attribution,
        )

    @cached_property
    def agreed_terms(self) -> Terms:
        """Those on which it was last published, or that an operator has approved since."""
        if not self.last:
            return self.terms
        return Terms.from_json(self.last.agreed_terms, self.policy.format, self.attribution)

    @cached_property
    def target(self) -> Target:
        kind = JobTarget if self.policy.format.kind is Kind.JOBS else SummaryTarget
        # APEL may have cleared a month that was held, so all of it goes once it can.
        again = self.again or bool(self.held or (self.last and self.last.resend))
        return kind(self.month, self.terms, self.last, again)

    @property
    def basis(self) -> Basis:
        return Basis(self.month.site.name, self.month.change_count, self.policy.as_json())

    @property
    def is_as_published(self) -> bool:
        """Whether nothing that the last publication was made from has been touched since."""
        return bool(self.last and self.last.basis == self.basis and self.is_summarised)

    @property
    def is_at_rest(self) -> bool:
        """Whether publishing would neither write nor note anything of it."""
        last = self.last
        return bool(
            last
            and self.is_as_published
            and not (self.is_due or last.predates_restore or last.held_back is None)
            and self.terms == self.agreed_terms
            and not self.target.missing_marks()
        )

    @property
    def is_summarised(self) -> bool:
        """Whether its summaries have taken in every correction, rule and benchmark."""
        month = self.month
        return month.frozen or (
            month.rules_digest == self.attribution.digest(*month.span)
            and not month.stale_correction
        )

    @property
    def closes_at(self) -> datetime | None:
        """From when only late records change it unasked. None until it has been published."""
        if not self.last:
            return None
        end = datetime.combine(self.month.span[1], time(), UTC)
        days_open = timedelta(self.choices.settings.close_after_days)
        return max(end, self.last.first_published_at) + days_open

    @property
    def is_closed(self) -> bool:
        return self.closes_at is not None and self.closes_at <= self.now

    @property
    def has_unpublished_data(self) -> bool:
        """Whether its jobs, summaries or site's name have been touched since it was published."""
        if not (last := self.last):
            return False
        is_renamed = last.basis_site_name != self.month.site.name
        return is_renamed or last.basis_change_count != self.month.change_count

    @property
    def is_to_be_repeated(self) -> bool:
        """Whether its last publication was cut short, or a message of it went astray."""
        return bool(self.last and (self.last.resend or not self.last.complete))

    @property
    def is_left_out(self) -> bool:
        """Whether the site's settings keep all of the month from being published."""
        settings = self.choices.settings
        return not settings.enabled or self.choices.is_before_first_month(self.month.month)

    @property
    def obstacle(self) -> str:
        """Why the month cannot be published; empty if it can."""
        return self.lasting_obstacle or (PAUSED if self.pause else "")

    @property
    def lasting_obstacle(self) -> str:
        """The same, if it would remain once the site's publishing were resumed."""
        settings = self.choices.settings
        if not settings.enabled:
            return "Publishing is switched off in the site's publishing settings."
        if not settings.first_month:
            return NO_FIRST_MONTH
        if self.is_left_out:
            return f"The site's first month to publish is {settings.first_month:%Y-%m}."
        if self.month.month > self.now.date():
            return "APEL refuses a month that has not begun."
        return self.target.obstacle

    @cached_property
    def is_due(self) -> bool:
        """Whether APEL lacks something of the month, or is to have it again."""
        if self.last and (self.again or self.held or self.is_to_be_repeated):
            return True
        return not self.is_as_published and self.target.differs

    @cached_property
    def conflict(self) -> str:
        """Why the month is to be held until APEL has cleared it; empty if it is not."""
        if self.held and (self.lasting_obstacle or self._is_as_held):
            return self.held.reason
        if not self.last or self.lasting_obstacle or not self.is_due:
            return ""
        # The jobs that a restore has lost may still come back, and would need no ticket.
        return "" if self._falls_short and not self.held else self.target.conflict()

    @property
    def may_need_approval(self) -> bool:
        """Whether `unapproved` has to read the month."""
        if self.lasting_obstacle or self.is_as_published:
            return False
        return self.may_lack_jobs or bool(self.is_closed and self._changed_terms)

    @cached_property
    def unapproved(self) -> list[Cause]:
        """Why the month waits for approval; empty if it does not, or if it is held instead."""
        if not (self.may_need_approval and self.target.differs) or self.conflict:
            return []
        causes = self._changed_terms if self.is_closed else []
        if Cause.CORRECTIONS not in causes and not (
            causes and effect(self.month, self.agreed_terms, self.terms, Calculator())
        ):
            causes = []  # late records alone make it differ
        return [*causes, Cause.SHORTFALL] if self._falls_short else causes

    @property
    def may_lack_jobs(self) -> bool:
        """Whether the portal has been restored since the month was last published."""
        return bool(self.last and (self.pause or self.last.predates_restore))

    @cached_property
    def left_out(self) -> dict[Omission, int]:
        """How many of the month's jobs do not go, for each reason."""
        jobs = self._count_omissions(None)
        if (local_before := self.policy.local_before) is not None:
            jobs[Omission.GRACE] = jobs[None] - self._count_omissions(local_before)[None]
        jobs[Omission.NO_VO] -= sum(self.policy.without_vo.jobs_by_ce.values())
        return {omission: jobs[omission] for omission in Omission if jobs[omission] > 0}

    @property
    def wrongly_left_out(self) -> dict[Omission, int]:
        """The same, for the reasons that are faults. It reads no month that is as published."""
        if self.last and self.last.held_back is not None and self.is_as_published:
            noted = self.last.held_back
            return {why: noted[why.name] for why in Omission if why.name in noted}
        return {omission: jobs for omission, jobs in self.left_out.items() if omission.is_fault}

    @property
    def jobs_before(self) -> int:
        return self.last.jobs if self.last else 0

    @property
    def owed(self) -> dict[Owed, int]:
        """How many jobs APEL should have and does not, by reason. Summarise first."""
        if self.is_left_out or self.target.obstacle:
            return {}
        if not self.choices.settings.first_month:
            return {Owed.NO_FIRST_MONTH: self._count_omissions(None).total()}
        without_vo = self.left_out.get(Omission.NO_VO, 0)
        owed = {
            Owed.UNPUBLISHED: self.left_out.get(Omission.GRACE, 0),
            Owed.NO_BENCHMARK: sum(self.wrongly_left_out.values()) - without_vo,
            Owed.NO_VO: without_vo,
        }
        if not self.is_due:
            owed[Owed.UNSENT] = self._unsent_job_records()
        elif self.conflict or self.unapproved:
            reason = Owed.HELD if self.conflict else Owed.UNAPPROVED
            owed[reason] = max(self.target.jobs, self.jobs_before)
        else:
            changed = self.target.changed_jobs
            owed[Owed.UNPUBLISHED] += changed or max(self.target.jobs, self.jobs_before)
        return {reason: jobs for reason, jobs in owed.items() if jobs}

    @property
    def owed_withdrawal(self) -> str:
        """Why the record of what it has sent cannot be deleted; empty if it can.

        Zeros that wait in the outbox are sent even after the site has gone.
        """
        if self.held:
            return f"{self.month} is held. Have APEL clear it, and then release it."
        if self.jobs_before or self.is_to_be_repeated:
            way_out = self.obstacle or WITHDRAW
            return f"APEL still has jobs of {self.month}. {way_out}"
        if OutboxMessage.objects.filter(KEPT_BACK, publication__month=self.month).exists():
            return f"The broker has refused a message of {self.month}. Publish the month again."
        return ""

    @property
    def names_to_clear(self) -> list[str]:
        """The site names under which APEL must clear the month before it can be released."""
        if self.held:
            return list(self.held.site_names)
        # A month whose jobs overwrite each other is not held, but clearing it frees its format.
        return [self.month.site.name] if self.last and self.last.overwritten_ids else []

    def refuse_if_obstructed(self) -> None:
        if self.obstacle:
            raise Refusal(f"{self.month}: {self.obstacle}")

    def messages(self) -> Iterator[Message]:
        """Make the messages that go now, or that would but for an obstacle or an approval."""
        if self.is_due and not self.conflict:
            yield from self.target.messages(self.now)

    @property
    def _is_as_held(self) -> bool:
        return bool(self.held and self.held.basis == self.basis and self.is_summarised)

    @property
    def _changed_terms(self) -> list[Cause]:
        return self.agreed_terms.changes_to(self.terms)

    @property
    def _falls_short(self) -> bool:
        return self.may_lack_jobs and lowers_a_ce(figures_sent(self.last), self.target.figures)

    def _count_omissions(self, local_before: int | None) -> Counter[Omission | None]:
        """Count the jobs by why they are left out, as if none had gone without a VO."""
        jobs: Counter[Omission | None] = Counter()
        policy = replace(self.policy, without_vo=SentWithoutVo())
        for *kind, count in jobs_by_kind(self.month, local_before):
            jobs[policy.omission_of(*kind)] += count
        return jobs

    def _unsent_job_records(self) -> int:
        """Count those in the outbox. Unlike summaries, they cannot be made without the jobs."""
        messages = OutboxMessage.objects.filter(publication__month=self.month, kind=Kind.JOBS)
        waiting = messages.filter(sent_at=None)
        at_risk = waiting if enabled_broker() else waiting.exclude(error="")
        return sum(at_risk.values_list("records", flat=True))
