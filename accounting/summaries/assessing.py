"""Applying a site's rules and benchmarks to whole sheets of jobs.

Each question is put to the `Attribution` once, and the jobs get the number of its answer.
"""

from collections.abc import Iterator, Sized
from datetime import date, timedelta
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q, QuerySet

from accounting.domain.attribution import (
    Attribution,
    Credit,
    PowerPeriod,
    Rating,
    Workplace,
    owner_of,
)
from accounting.domain.columns import Column, Columns
from accounting.domain.entries import BatchAccount, GridIdentity, OwnIdentity
from accounting.domain.grouping import Numbering, PairMemo, numbered
from accounting.domain.periods import add_months
from accounting.models import attribution_for
from accounting.sql.lookup import among
from accounting.summaries.sheets import Sheet
from portal.core.models import Site

MANY_FOR_A_DAY = 500
LOADED_AHEAD = 15_000
OF_IDENTITIES = ("pk", "is_from_job", *GridIdentity._fields, "token_group")


class Origin(NamedTuple):
    """What an account says of its jobs, but for whose they are."""

    source_id: int | None
    workplace: Workplace  # with no node
    host_factor: float
    lacks_submit_times: bool


class Verdict(NamedTuple):
    """All that a job's usage is filed under, but for its cluster and its size."""

    origin: Origin
    submit_host: str
    infrastructure: str
    vo: str
    role: str
    rating: Rating
    power: PowerPeriod | None


class Assessor:
    """It loads accounts and identities as plain rows, and as needed: a site may have 100,000."""

    def __init__(self, site: Site, attribution: Attribution | None = None) -> None:
        self._site, self.attribution = site, attribution or attribution_for(site)
        self.credits, self.verdicts = Numbering[Credit](), Numbering[Verdict]()
        self.accounts: dict[int, BatchAccount] = {}
        self.identities: dict[int, GridIdentity | OwnIdentity | None] = {0: None}
        self._origins, self._origin_of = Numbering[Origin](), dict[int, int]()
        # A verdict follows from two things: a job's kind, and the place and time at which it ran.
        self._kinds = Numbering[tuple[int, str, str, str, str]]()
        self._places = Numbering[tuple[str, date]]()
        self._credits_and_kinds = PairMemo(self._find_credits_and_kinds, results=2)
        self._verdicts = PairMemo(self._find_verdicts, results=1)

    def assess(self, sheet: Sheet) -> Sheet:
        """Add the numbers of each job's `credit` and `verdict`."""
        jobs, day = sheet.jobs, self._first_day_like(sheet.day)
        credit, kind = self._credits_and_kinds.of(jobs["account_id"], jobs["identity_id"])
        stand_ins, of_nodes = numbered(self.attribution.stand_ins(sheet.nodes))
        places = np.array([self._places.number((node, day)) for node in stand_ins], np.int64)
        [verdict] = self._verdicts.of(kind, places[of_nodes][jobs["node"]])
        return sheet._replace(jobs=jobs | {"credit": credit, "verdict": verdict})

    def credit(self, jobs: Columns) -> Column:
        """Give the number of each job's credit, and load its account and its identity."""
        return self._credits_and_kinds.of(jobs["account_id"], jobs["identity_id"])[0]

    def _first_day_like(self, day: date) -> date:
        """Give the first day of its month from which the benchmarks and ratings are this one's."""
        return self.attribution.steady_spans(add_months(day, 0), day + timedelta(1))[-1][0]

    def _find_credits_and_kinds(
        self, account_ids: list[int], identity_ids: list[int]
    ) -> Iterator[int]:
        self._load_accounts(set(account_ids).difference(self.accounts))
        self._load_identities(set(identity_ids).difference(self.identities))
        rules, reveal = self.attribution.rules, self.attribution.reveal
        for account_id, identity_id in zip(account_ids, identity_ids, strict=True):
            account, identity = self.accounts[account_id], self.identities[identity_id]
            credit = owner_of(account, identity, rules, reveal)
            host, infrastructure, _, _, vo, _, role = credit
            yield self.credits.number(credit)
            yield self._kinds.number((self._origin_of[account_id], host, infrastructure, vo, role))

    def _find_verdicts(self, kinds: list[int], places: list[int]) -> Iterator[int]:
        return map(self.verdicts.number, map(self._verdict, kinds, places))

    def _verdict(self, kind: int, place: int) -> Verdict:
        origin_number, host, infrastructure, vo, role = self._kinds.values[kind]
        origin, (node, day) = self._origins.values[origin_number], self._places.values[place]
        workplace = origin.workplace._replace(node=node)
        rating = self.attribution.rating(host, day, origin.host_factor, workplace)
        power = self.attribution.power(day, workplace)
        return Verdict(origin, host, str(infrastructure), vo, role, rating, power)

    def _load_accounts(self, ids: set[int]) -> None:
        if not ids:
            return
        rows = _with_ids(self._site.accounts.all(), ids, self.accounts)
        names = ("pk", "source_id", "batch_system", *BatchAccount._fields)
        for pk, source_id, batch_system, *logged in rows.values_list(*names):
            self.accounts[pk] = account = BatchAccount._make(logged)
            workplace = Workplace.of(account, batch_system, node="")
            origin = Origin(source_id, workplace, account.host_factor, account.lacks_submit_times)
            self._origin_of[pk] = self._origins.number(origin)

    def _load_identities(self, ids: set[int]) -> None:
        if not ids:
            return
        rows = _with_ids(self._site.identities.all(), ids, self.identities)
        for pk, is_from_job, *logged, local_user, issuer, group in rows.values_list(*OF_IDENTITIES):
            self.identities[pk] = (
                OwnIdentity._make((*logged, issuer, group))
                if is_from_job
                else GridIdentity._make((*logged, local_user, issuer))
            )


def _with_ids(rows: QuerySet[Any], ids: set[int], known: Sized) -> QuerySet[Any]:
    """If a first day has many, the next will have others, so take the latest rows with them."""
    wanted = Q(pk__in=among(list(ids)))
    if len(known) < MANY_FOR_A_DAY <= len(ids):
        wanted |= Q(pk__in=rows.order_by("-pk").values("pk")[:LOADED_AHEAD])
    return rows.filter(wanted).order_by()
