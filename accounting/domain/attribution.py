"""Whose a job is, and how much its cores count for: the CE join, mapping rules and benchmarks."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from fnmatch import fnmatchcase
from functools import cache, lru_cache, partial
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple, TypeVar

from accounting.domain.entries import NO_FQAN, BatchAccount, GridIdentity, OwnIdentity
from accounting.domain.nodes import node_set
from accounting.domain.records import BenchmarkType, Infrastructure, ServiceLevel

LOCAL_SUBMIT_HOST = "local-batch"
LEVEL_DECIMALS = 6
HTCONDOR = "htcondor"
ANSWERS_KEPT = 20_000
MAX_RULE_LENGTH = 255  # of its pattern, and of its FQAN
FQAN = r"\A/[\w.-]+(/[\w.=-]+)*\Z"  # as a rule may give it
ATTRIBUTE = re.compile(r"(role|capability)=", re.IGNORECASE)
_MACHINE = re.compile(r"\s*(?:(?:[a-z][a-z0-9+.-]*:)+//)?(\[[^\]]*\]|[^:/\s]*)")


class Rule(NamedTuple):
    field: str  # of BatchAccount, or "dn", "issuer" or "token"
    pattern: str
    fqan: str


class BenchmarkPeriod(NamedTuple):
    submit_host: str  # "" for the whole site
    valid_from: date | None
    valid_until: date | None
    type: BenchmarkType
    level: Decimal | None
    scale_by_host_factor: bool
    scale_by_htcondor_factor: bool = False
    nodes: str = ""
    queue: str = ""

    def scales(self, batch_system: str) -> bool:
        """Whether it multiplies its level by the host factors of this batch system's jobs."""
        return self.scale_by_host_factor or (
            self.scale_by_htcondor_factor and batch_system == HTCONDOR
        )


class PowerPeriod(NamedTuple):
    valid_from: date | None
    valid_until: date | None
    watts_per_core: float
    watts_per_gpu: float | None
    nodes: str = ""
    queue: str = ""
    submit_host: str = ""  # always, as a node draws the same whichever CE sent its job

    @property
    def node_kind(self) -> str:
        return (
            ", ".join(filter(None, (self.nodes, self.queue and f"queue {self.queue}")))
            or "any node"
        )


Period = TypeVar("Period", BenchmarkPeriod, PowerPeriod)
Reveal = Callable[[str], str]  # puts erased names back, for rules to match


class Workplace(NamedTuple):
    """Where a job ran, as far as that decides its benchmark and its power rating."""

    batch_system: str
    queue: str
    node: str
    # The benchmark that the job's own record gives.
    recorded_type: str
    recorded_level: float

    @classmethod
    def of(cls, account: BatchAccount, batch_system: str, node: str) -> "Workplace":
        return cls(
            batch_system, account.queue, node, account.benchmark_type, account.benchmark_level
        )


class Rating(NamedTuple):
    """What a job's cores count for, and why."""

    level: ServiceLevel | None
    benchmark: BenchmarkPeriod | None  # None if the job's recorded benchmark applies, or none does
    name: str  # for reports: the same for all the host factors under one benchmark


class Credit(NamedTuple):
    """Who is credited with a job: its CE, user and VO."""

    submit_host: str
    infrastructure: Infrastructure
    global_user_name: str
    fqan: str
    vo: str
    vo_group: str
    vo_role: str


class Attribution:
    """A site's rules, benchmarks and power ratings, with each answer worked out once."""

    def __init__(
        self,
        rules: Sequence[Rule] = (),
        benchmarks: Sequence[BenchmarkPeriod] = (),
        power_ratings: Sequence[PowerPeriod] = (),
        reveal: Reveal = str,
    ) -> None:
        self.rules, self._benchmarks = rules, benchmarks
        self.power_ratings, self.reveal = power_ratings, reveal
        self._node_sets = sorted(_node_sets(benchmarks) | _node_sets(power_ratings))
        self._stand_ins: dict[tuple[str, ...], str] = {(): ""}
        self.owner = lru_cache(ANSWERS_KEPT)(partial(owner_of, rules=rules, reveal=reveal))
        self.rating = lru_cache(ANSWERS_KEPT)(partial(rating_of, benchmarks))
        self.power = lru_cache(ANSWERS_KEPT)(self._power)
        self.stand_in = cache(self._stand_in)

    def stand_ins(self, nodes: list[str]) -> list[str]:
        return list(map(self.stand_in, nodes)) if self._node_sets else [""] * len(nodes)

    def _stand_in(self, node: str) -> str:
        """One node for all those that the same sets of nodes hold, or "" if none holds this one."""
        named_by = tuple(nodes for nodes in self._node_sets if node in node_set(nodes))
        return self._stand_ins.setdefault(named_by, node)

    def _power(self, day: date, workplace: Workplace) -> PowerPeriod | None:
        return period_for("", day, self.power_ratings, workplace)

    def steady_spans(self, start: date, stop: date) -> list[tuple[date, date]]:
        """Cut the days from `start` up to `stop` wherever a benchmark or rating begins or ends."""
        cuts, ratings = {start, stop}, _valid_within(self.power_ratings, start, stop)
        periods: list[BenchmarkPeriod | PowerPeriod] = [*self.valid_within(start, stop), *ratings]
        for period in periods:
            cuts.add(max(period.valid_from or start, start))
            if period.valid_until and period.valid_until < stop:
                cuts.add(period.valid_until + timedelta(1))
        return list(pairwise(sorted(cuts)))

    def digest(self, start: date, stop: date) -> str:
        """Give a digest of all that bears on the jobs of the days from `start` up to `stop`."""
        return _digest((self.rules, self.valid_within(start, stop)))

    def power_digest(self, start: date, stop: date) -> str:
        """Give a digest of those days' power ratings, which APEL never sees; empty for none."""
        ratings = _valid_within(self.power_ratings, start, stop)
        return _digest(ratings) if ratings else ""

    def valid_within(self, start: date, stop: date) -> list[BenchmarkPeriod]:
        return _valid_within(self._benchmarks, start, stop)


def _valid_within(periods: Iterable[Period], start: date, stop: date) -> list[Period]:
    return [
        period
        for period in periods
        if (period.valid_from or start) < stop and (period.valid_until or stop) >= start
    ]


def _node_sets(periods: Iterable[Period]) -> set[str]:
    return {period.nodes for period in periods if period.nodes}


def _digest(values: object) -> str:
    return blake2b(repr(values).encode(), digest_size=16).hexdigest()


def owner_of(
    account: BatchAccount,
    identity: GridIdentity | OwnIdentity | None,
    rules: Sequence[Rule],
    reveal: Reveal = str,
) -> Credit:
    rule = rule_for(account, identity, rules, reveal)
    if identity:
        group = _of_identity(identity, "token_group")
        fqan = rule.fqan if rule else _logged_fqan(identity) or group
        return Credit(identity.ce_id, Infrastructure.GRID, identity.dn, fqan, *split_fqan(fqan))
    if rule:
        fqan, parts = rule.fqan, split_fqan(rule.fqan)
    else:
        fqan = account.charged_group
        path, _, last = fqan.rstrip("/").rpartition("/")
        parts = split_fqan(path if last == account.user else fqan)
    return Credit(LOCAL_SUBMIT_HOST, Infrastructure.LOCAL, account.user, fqan, *parts)


def rule_for(
    account: BatchAccount,
    identity: GridIdentity | OwnIdentity | None,
    rules: Sequence[Rule],
    reveal: Reveal,
) -> Rule | None:
    """Give the first rule that matches. None applies to a job that came with an FQAN."""
    if identity and _logged_fqan(identity):
        return None
    for rule in rules:
        if rule.field in BatchAccount._fields:
            value = getattr(account, rule.field)
        elif not (value := _of_identity(identity, rule.field)):
            continue
        if fnmatchcase(reveal(value), rule.pattern):
            return rule
    return None


def _of_identity(identity: GridIdentity | OwnIdentity | None, field: str) -> str:
    """Give a field that not every job has, or an empty text."""
    if field == "token" and isinstance(identity, OwnIdentity) and identity.issuer:
        return f"{identity.issuer},{identity.dn}"
    return getattr(identity, field, "")


def _logged_fqan(identity: GridIdentity | OwnIdentity) -> str:
    return "" if identity.fqan in NO_FQAN else identity.fqan


@lru_cache(ANSWERS_KEPT)
def split_fqan(fqan: str) -> tuple[str, str, str]:
    """Give the VO, group and role. As in APEL, an FQAN with no leading slash is all VO."""
    if not fqan.startswith("/"):
        return fqan, "", ""
    pieces = [piece for piece in fqan.split("/") if piece]
    path = pieces[: next((n for n, piece in enumerate(pieces) if ATTRIBUTE.match(piece)), None)]
    role = next((piece for piece in pieces if piece.lower().startswith("role=")), "")
    return (path[0], "/" + "/".join(path), role) if path else ("", "", role)


@lru_cache(ANSWERS_KEPT)
def machine_of(submit_host: str) -> str:
    """The host name, in lower case, in any way of writing a CE.

    Those are "host:9619/host-condor", "host host:9619", a URL, and ARC's "arcrest:URL".
    """
    found = _MACHINE.match(submit_host.lower())
    return found[1] if found else ""


def rating_of(
    periods: Iterable[BenchmarkPeriod],
    submit_host: str,
    day: date,
    host_factor: float,
    workplace: Workplace,
) -> Rating:
    """Rate a job. Its recorded benchmark gives way only to one for its node or its queue."""
    benchmark = period_for(submit_host, day, periods, workplace)
    recorded = round(Decimal(repr(workplace.recorded_level)), LEVEL_DECIMALS)
    is_overruled = benchmark and (benchmark.nodes or benchmark.queue)
    if workplace.recorded_type and recorded and not is_overruled:
        kind = BenchmarkType(workplace.recorded_type)
        return Rating(ServiceLevel(kind, recorded), None, f"{kind} {recorded.normalize():f}")
    level = service_level(benchmark, host_factor, workplace.batch_system)
    if not (benchmark and level):
        return Rating(None, benchmark, "")
    if benchmark.level is None:
        return Rating(level, benchmark, f"{level.type} by host factor")
    scaled = " x host factor" if benchmark.scales(workplace.batch_system) else ""
    return Rating(level, benchmark, f"{level.type} {benchmark.level.normalize():f}{scaled}")


def period_for(
    submit_host: str, day: date, periods: Iterable[Period], workplace: Workplace
) -> Period | None:
    """The most exact of those that are valid on the day and whose every condition holds.

    A benchmark names a whole submit host, or only the machine in it.
    """
    hosts = ("", machine_of(submit_host), submit_host.lower())
    valid = [
        period
        for period in periods
        if period.submit_host.lower() in hosts
        and period.queue in ("", workplace.queue)
        and (not period.nodes or workplace.node in node_set(period.nodes))
        and (period.valid_from or date.min) <= day <= (period.valid_until or date.max)
    ]
    return max(valid, key=exactness, default=None)


def takes_over(dated: BenchmarkPeriod, rival: BenchmarkPeriod, old: BenchmarkPeriod) -> bool:
    """Tell whether `dated`, which is `old` with a later start, wins jobs that `rival` had."""
    return (
        (rival.submit_host.lower(), rival.queue) == (old.submit_host.lower(), old.queue)
        and (dated.valid_from or date.min) <= (rival.valid_until or date.max)
        and exactness(old) < exactness(rival) <= exactness(dated)
        and (rival.nodes == old.nodes or node_set(rival.nodes).overlaps(node_set(old.nodes)))
    )


def exactness(period: BenchmarkPeriod | PowerPeriod) -> tuple[int | date, ...]:
    nodes = node_set(period.nodes) if period.nodes else None
    is_list = nodes is not None and not nodes.has_wildcards
    return (
        bool(period.nodes),
        bool(period.queue),
        is_list,
        len(period.submit_host),
        period.valid_from or date.min,
        -nodes.size if nodes and is_list else len(period.nodes),
    )


def service_level(
    benchmark: BenchmarkPeriod | None, host_factor: float, batch_system: str
) -> ServiceLevel | None:
    if benchmark is None:
        return None
    factor = Decimal(repr(host_factor))
    if benchmark.level is None:
        level = factor
    else:
        level = benchmark.level * (factor if benchmark.scales(batch_system) and factor else 1)
    level = round(level, LEVEL_DECIMALS)
    return ServiceLevel(benchmark.type, level) if level else None
