from datetime import date
from decimal import Decimal
from itertools import permutations

import pytest

from accounting.domain.attribution import (
    BenchmarkPeriod,
    Rule,
    benchmark_for,
    owner_of,
    service_level,
    split_fqan,
)
from accounting.domain.entries import BatchAccount, GridIdentity
from accounting.domain.matching import Matcher
from accounting.domain.periods import DAY
from accounting.domain.records import BenchmarkType

ACCOUNT = BatchAccount("pilot1", "501", "grid", "/u_ATLAS/pilot1", 2.5)
PILOT = GridIdentity("ce01.example.org:8443/lsf-grid", "/CN=Pilot", "/atlas/Role=pilot", "501")
END = 100 * DAY


def match(submit_time, end_time, account, records):
    identities = {pk: identity for pk, (_, identity) in enumerate(records, start=1)}
    candidates = [("1", timestamp, pk) for pk, (timestamp, _) in enumerate(records, start=1)]
    chosen = Matcher(candidates, identities).identity_id("1", submit_time, end_time, account)
    return identities.get(chosen)


@pytest.mark.parametrize(
    ("timestamp", "matches"),
    [
        (END - 28 * DAY - 1, False),
        (END - 28 * DAY, True),
        (END + DAY, True),
        (END + DAY + 1, False),
    ],
)
def test_a_ce_record_matches_from_28_days_before_the_end_to_one_day_after(timestamp, matches):
    assert bool(match(END - 10, END, ACCOUNT, [(timestamp, PILOT)])) is matches


@pytest.mark.parametrize(
    ("uid", "local_user", "matches"),
    [
        ("501", "501", True),
        ("501", "502", False),
        ("501", "pilot1", True),
        ("501", "pilot2", False),
        ("", "502", True),
        ("501", "", True),
    ],
)
def test_users_must_agree_where_both_logs_give_the_same_kind(uid, local_user, matches):
    candidate = (END, PILOT._replace(local_user=local_user))
    assert bool(match(END, END, ACCOUNT._replace(uid=uid), [candidate])) is matches


def test_the_nearest_ce_record_wins_in_any_order_even_in_a_tie():
    candidates = [(END - 50, PILOT), (END - 30, PILOT._replace(dn="/CN=Z"))]
    candidates += [(END - 50, PILOT._replace(dn="/CN=Z")), (END, PILOT._replace(dn="/CN=A"))]
    assert {match(END - 40, END, ACCOUNT, o) for o in permutations(candidates)} == {PILOT}


@pytest.mark.parametrize(
    ("fqan", "parts"),
    [
        ("/cms/uk/role=pilot/Capability=NULL", ("cms", "/cms/uk", "role=pilot")),
        ("/cms/Capability=NULL", ("cms", "/cms", "")),
        ("cms", ("cms", "", "")),
        ("/", ("", "", "")),
    ],
)
def test_an_fqan_gives_vo_group_and_role(fqan, parts):
    assert split_fqan(fqan) == parts


def test_the_first_matching_rule_gives_a_local_or_token_job_its_fqan_and_no_other():
    rules = [
        Rule("queue", "local", "/ops"),
        Rule("charged_group", "/u_ATLAS/*", "/lhcb/Role=user"),
        Rule("user", "*", "/cms"),
    ]
    assert owner_of(ACCOUNT, None, rules)[3:] == ("/lhcb/Role=user", "lhcb", "/lhcb", "Role=user")
    assert owner_of(ACCOUNT, PILOT._replace(fqan=""), rules).vo == "lhcb"
    assert owner_of(ACCOUNT, PILOT._replace(fqan=""), []).vo == ""
    assert owner_of(ACCOUNT, PILOT, rules).vo == "atlas"


def period(level, host="", start=None, end=None, scale=False):
    level = level and Decimal(level)
    return BenchmarkPeriod(host, start, end, BenchmarkType.HEPSPEC, level, scale)


@pytest.mark.parametrize(
    ("host", "day", "level"),
    [
        ("local-batch", date(2026, 5, 31), 10),
        ("local-batch", date(2026, 6, 1), 11),
        (PILOT.ce_id, date(2026, 6, 30), 12),
        (PILOT.ce_id, date(2026, 7, 1), 11),
        ("ce01.example.org:8443/lsf-long", date(2026, 6, 30), 13),
    ],
)
def test_the_most_exact_and_then_the_latest_benchmark_applies(host, day, level):
    periods = [
        period(10),
        period(11, start=date(2026, 6, 1)),
        period(12, "CE01.example.org", end=date(2026, 6, 30)),
        period(13, "ce01.example.org:8443/lsf-long"),
    ]
    assert benchmark_for(host, day, periods).level == level


@pytest.mark.parametrize(
    ("valid", "host_factor", "level"),
    [
        (period(10), 2.5, "10"),
        (period(10, scale=True), 1.1, "11"),
        (period(10, scale=True), 0, "10"),
        (period(None), 3.25, "3.25"),
        (period(None), 0, None),
        (None, 3.25, None),
    ],
)
def test_a_level_is_never_invented(valid, host_factor, level):
    found = service_level(valid, host_factor)
    assert (found and found.level) == (level and Decimal(level))
