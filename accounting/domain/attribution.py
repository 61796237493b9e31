"""Whose a job is, and how much its cores count for: the CE join, mapping rules and benchmarks."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from fnmatch import fnmatchcase
from functools import cache, partial
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

from accounting.domain.entries import BatchAccount, GridIdentity
from accounting.domain.records import BenchmarkType, Infrastructure, ServiceLevel

LOCAL_SUBMIT_HOST = "local-batch"
LEVEL_DECIMALS = 6
ATTRIBUTE = re.compile(r"(role|capability)=", re.IGNORECASE)


class Rule(NamedTuple):
    field: str  # of BatchAccount
    pattern: str
    fqan: str


class BenchmarkPeriod(NamedTuple):
    submit_host: str  # "" for the whole site
    valid_from: date | None
    valid_until: date | None
    type: BenchmarkType
    level: Decimal | None
    scale_by_host_factor: bool


class Owner(NamedTuple):
    submit_host: str
    infrastructure: Infrastructure
    global_user_name: str
    fqan: str
    vo: str
    vo_group: str
    vo_role: str


class Attribution:
    """A site's rules and benchmarks, with each answer worked out once."""

    def __init__(self, rules: Sequence[Rule], benchmarks: Sequence[BenchmarkPeriod]) -> None:
        self._rules, self._benchmarks = rules, benchmarks
        self.owner = cache(partial(owner_of, rules=rules))
        self.level = cache(self._level)

    def _level(self, submit_host: str, day: date, host_factor: float) -> ServiceLevel | None:
        return service_level(benchmark_for(submit_host, day, self._benchmarks), host_factor)

    def steady_spans(self, start: date, stop: date) -> list[tuple[date, date]]:
        """Cut the days from `start` up to `stop` wherever a benchmark begins or ends."""
        cuts = {start, stop}
        for period in self._valid_within(start, stop):
            cuts.add(max(period.valid_from or start, start))
            if period.valid_until and period.valid_until < stop:
                cuts.add(period.valid_until + timedelta(1))
        return list(pairwise(sorted(cuts)))

    def digest(self, start: date, stop: date) -> str:
        """Changes with anything that bears on the jobs of the days from `start` up to `stop`."""
        basis = repr((self._rules, self._valid_within(start, stop)))
        return blake2b(basis.encode(), digest_size=16).hexdigest()

    def _valid_within(self, start: date, stop: date) -> list[BenchmarkPeriod]:
        return [
            period
            for period in self._benchmarks
            if (period.valid_from or start) < stop and (period.valid_until or stop) >= start
        ]


def owner_of(account: BatchAccount, identity: GridIdentity | None, rules: Sequence[Rule]) -> Owner:
    if identity:
        fqan = identity.fqan or _mapped_fqan(account, rules)
        return Owner(identity.ce_id, Infrastructure.GRID, identity.dn, fqan, *split_fqan(fqan))
    if fqan := _mapped_fqan(account, rules):
        parts = split_fqan(fqan)
    else:
        fqan = account.charged_group
        path, _, last = fqan.rstrip("/").rpartition("/")
        parts = split_fqan(path if last == account.user else fqan)
    return Owner(LOCAL_SUBMIT_HOST, Infrastructure.LOCAL, account.user, fqan, *parts)


def split_fqan(fqan: str) -> tuple[str, str, str]:
    """Give the VO, group and role. As in APEL, an FQAN with no leading slash is all VO."""
    if not fqan.startswith("/"):
        return fqan, "", ""
    pieces = [piece for piece in fqan.split("/") if piece]
    path = pieces[: next((n for n, piece in enumerate(pieces) if ATTRIBUTE.match(piece)), None)]
    role = next((piece for piece in pieces if piece.lower().startswith("role=")), "")
    return (path[0], "/" + "/".join(path), role) if path else ("", "", role)


def _mapped_fqan(account: BatchAccount, rules: Sequence[Rule]) -> str:
    matching = (rule for rule in rules if fnmatchcase(getattr(account, rule.field), rule.pattern))
    return next((rule.fqan for rule in matching), "")


def benchmark_for(
    submit_host: str, day: date, periods: Iterable[BenchmarkPeriod]
) -> BenchmarkPeriod | None:
    """Of those valid on the day, the one for the exact host wins, and then the latest to start.

    A benchmark names a whole submit host, or only the machine in it.
    """
    machine = re.split("[:/]", submit_host, maxsplit=1)[0]
    valid = [
        period
        for period in periods
        if period.submit_host.lower() in ("", machine.lower(), submit_host.lower())
        and (period.valid_from or date.min) <= day <= (period.valid_until or date.max)
    ]
    return max(valid, key=lambda p: (len(p.submit_host), p.valid_from or date.min), default=None)


def service_level(benchmark: BenchmarkPeriod | None, host_factor: float) -> ServiceLevel | None:
    if benchmark is None:
        return None
    factor = Decimal(repr(host_factor))
    if benchmark.level is None:
        level = factor
    else:
        level = benchmark.level * (factor if benchmark.scale_by_host_factor and factor else 1)
    level = round(level, LEVEL_DECIMALS)
    return ServiceLevel(benchmark.type, level) if level else None
