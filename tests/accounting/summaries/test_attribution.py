from datetime import date
from decimal import Decimal
from itertools import permutations
from random import Random

import numpy as np
import pytest

from accounting.domain import matching
from accounting.domain.attribution import (
    BenchmarkPeriod,
    Rule,
    Workplace,
    owner_of,
    period_for,
    service_level,
    split_fqan,
)
from accounting.domain.columns import columns_of, objects
from accounting.domain.entries import BatchAccount, GridIdentity, LoggedJob
from accounting.domain.periods import DAY
from accounting.domain.records import BenchmarkType

ACCOUNT = BatchAccount("pilot1", "501", "grid", "/u_ATLAS/pilot1", 2.5)
PILOT = GridIdentity("ce01.example.org:8443/lsf-grid", "/CN=Pilot", "/atlas/Role=pilot", "501")
END = 100 * DAY


def match(submit_time, end_time, account, records):
    identities = {pk: identity for pk, (_, identity) in enumerate(records, start=1)}
    job = LoggedJob("1", 0, submit_time, 0, end_time, 0, 0, 1, 1, 0, 0, account)
    candidates = [("1", timestamp, pk) for pk, (timestamp, _) in enumerate(records, start=1)]
    return identities.get(matches_of([job], candidates, identities)[0])


def matches_of(jobs, records, identities):
    job_ids, timestamps, identity_ids = zip(*records, strict=True)
    columns = {
        "job_id": objects(job_ids),
        "timestamp": np.array(timestamps),
        "identity_id": np.array(identity_ids),
    }
    return matching.best_matches(columns_of(LoggedJob, jobs), columns, identities).tolist()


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


@pytest.mark.parametrize("pairs_at_once", [1, 40, 10_000])
def test_jobs_that_are_matched_together_get_what_each_would_alone(pairs_at_once, monkeypatch):
    monkeypatch.setattr(matching, "PAIRS_AT_ONCE", pairs_at_once)
    rng = Random(1)
    identities = {
        pk: PILOT._replace(dn=f"/CN={pk}", local_user=f"50{pk % 2}") for pk in range(1, 9)
    }
    times = range(END - 40 * DAY, END, DAY)
    records = [(str(rng.randrange(20)), rng.choice(times), rng.randrange(1, 9)) for _ in range(70)]
    jobs = [
        LoggedJob(str(rng.randrange(25)), 0, end - DAY, 0, end, 0, 0, 1, 1, 0, 0, ACCOUNT)
        for end in rng.choices(times, k=100)
    ]

    def alone(job):
        fitting = [
            (abs(time - job.submit_time), time, pk)
            for job_id, time, pk in records
            if job_id == job.job_id and pk % 2 and -DAY <= job.end_time - time <= 28 * DAY
        ]
        return min(fitting)[-1] if fitting else matching.NO_MATCH

    assert matches_of(jobs, records, identities) == list(map(alone, jobs))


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
    assert period_for(host, day, periods, Workplace.of(ACCOUNT, "lsf", "")).level == level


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
    found = service_level(valid, host_factor, "lsf")
    assert (found and found.level) == (level and Decimal(level))
