from datetime import date
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from accounting.domain.attribution import (
    Attribution,
    BenchmarkPeriod,
    Rule,
    Workplace,
    machine_of,
    owner_of,
)
from accounting.domain.entries import BatchAccount, GridIdentity, OwnIdentity
from accounting.domain.nodes import NodeSet
from accounting.domain.records import BenchmarkType
from accounting.models import Benchmark

DAY = date(2026, 3, 11)
ARC = "arcrest:https://ce.example.org:8443/arex"
ACCOUNT = BatchAccount("pilot1", "501", "grid", "", 0)


def period(level, host="", start=None, scale=False, **fields):
    kind = BenchmarkType.HEPSCORE23
    return BenchmarkPeriod(host, start, None, kind, Decimal(level), scale, **fields)


def level_under(periods, factor=0, **workplace):
    where = Workplace.of(ACCOUNT, "", "")._replace(queue="")._replace(**workplace)
    return Attribution([], periods).rating(ARC, DAY, factor, where).level.level


@pytest.mark.parametrize(
    "submit_host",
    [
        ARC,
        "ce.example.org",
        "CE.example.org:9619/ce.example.org-condor",
        "ce.example.org/jobmanager-lsf",
        "ce.example.org ce.example.org:9619",
        "gsiftp://ce.example.org:2811/jobs",
        "https://ce.example.org/arex",
    ],
)
def test_the_machine_is_found_however_the_ce_is_written(submit_host):
    assert machine_of(submit_host) == "ce.example.org"


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("gen3-[001-040]", "gen3-001 gen3-040 GEN3-007", "gen3-041 gen3-7 gen3-0010 xgen3-001"),
        ("wn[8-11,20], gpu1", "wn8 wn11 wn20 gpu1", "wn08 wn12 wn2 gpu10"),
        ("r[1-2]n[01-02]", "r1n01 r2n02", "r3n01 r1n1"),
        ("gen3-* arm?", "gen3-x arm1", "gen30 arm10"),
        ("rack[a-c][0-9][!x]", "racka11 rackc9y", "rackd11 racka1x"),
        ("r[1-2]-*", "r1-a", "r3-a"),
    ],
)
def test_nodes_are_shell_patterns_or_host_lists(text, inside, outside):
    nodes = NodeSet(text)
    assert [name for name in f"{inside} {outside}".split() if name in nodes] == inside.split()


def test_a_job_with_no_node_is_in_no_set():
    assert "" not in NodeSet("*")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("wn[1-4", "needs its ]"),
        ("wn[4-1]", "rising ranges"),
        ("wn[1,,2]", "rising ranges"),
        ("wn*.example.org", "domain"),
        (",", "from 1 to"),
        ("wn[1-999999999]", "over 100,000"),
        ("r[1-9999]n[1-9999]", "from 1 to 100,000"),
        ("r[1-9999]*", "over 1,000 patterns"),
    ],
)
def test_a_bad_set_of_nodes_is_refused_with_its_cause(site, text, cause):
    with pytest.raises(ValidationError, match=cause):
        Benchmark(site=site, type="HEPSPEC", level=1, nodes=text).full_clean()


def test_the_order_is_nodes_queue_recorded_submit_host_machine_site():
    job = {"node": "gen3-007", "queue": "arm", "recorded_type": "HEPSPEC", "recorded_level": 4.5}
    periods = [
        period(1, start=DAY),
        period(2, "ce.example.org"),
        period(3, ARC),
        period(5, queue="arm"),
        period(6, nodes="gen3-*", start=DAY),
        period(7, nodes="gen3-[001-040]"),
        period(8, nodes="gen3-007"),
        period(9, nodes="gen3-007", queue="other"),
    ]
    assert [level_under(periods[:n], **job) for n in range(3, 9)] == [4.5, 5, 6, 7, 8, 8]
    assert [level_under(periods[:n]) for n in (1, 2, 3, 8)] == [1, 2, 3, 3]


def test_a_recorded_benchmark_is_never_scaled():
    job = {"recorded_type": "HEPSPEC", "recorded_level": 14.5}
    assert level_under([period(10, scale=True)], factor=2, **job) == Decimal("14.5")


@pytest.mark.parametrize(("batch_system", "level"), [("htcondor", 15), ("lsf", 10)])
def test_htcondors_factor_leaves_other_batch_systems_alone(batch_system, level):
    periods = [period(10, scale_by_htcondor_factor=True)]
    assert level_under(periods, factor=1.5, batch_system=batch_system) == level


@pytest.mark.parametrize(
    ("identity", "vo"),
    [
        (OwnIdentity(ARC, "7dee", "", "https://cms-auth.example.org/"), "cms"),
        (OwnIdentity(ARC, "7dee", "/atlas", "https://cms-auth.example.org/"), "atlas"),
        (GridIdentity(ARC, "/CN=Robot", "", ""), "ops"),
        (GridIdentity(ARC, "/CN=Robot", "/None/Role=NULL", ""), "ops"),
        (GridIdentity(ARC, "", "/None/Role=NULL", ""), ""),
        (None, ""),
    ],
)
def test_rules_match_the_issuer_and_the_dn_of_jobs_that_have_them(identity, vo):
    rules = [Rule("issuer", "https://cms-auth.*", "/cms"), Rule("dn", "*", "/ops")]
    assert owner_of(ACCOUNT, identity, rules).vo == vo


@pytest.mark.parametrize(
    ("fqan", "subject", "credit"),
    [
        ("/atlas", "7dee", ("atlas", "/atlas")),
        ("", "7dee", ("ops", "/ops")),
        ("", "38a3", ("cms", "/cms/pilot")),
    ],
)
def test_a_tokens_group_gives_the_vo_after_the_fqan_and_the_rules(fqan, subject, credit):
    identity = OwnIdentity(ARC, subject, fqan, "https://iam/", "/cms/pilot")
    owner = owner_of(ACCOUNT, identity, [Rule("token", "https://iam/,7dee", "/ops")])
    assert (owner.vo, owner.vo_group) == credit
