"""HTCondor-CE's apel_acct_group.map. The samples are model-written."""

import re
from fnmatch import fnmatchcase
from io import BytesIO
from itertools import product
from random import Random

import pytest

from accounting.apel.domain.globs import NoPatterns, patterns_for
from accounting.apel.domain.group_map import read_group_map
from accounting.domain.attribution import Rule, owner_of
from accounting.domain.entries import OwnIdentity, batch_account
from portal.core.errors import Refusal

GROUP_MAP = r"""# Pilots first
* /^https\:\/\/iam\.example\.org\/,7dee\-38a3$/ /astro/Role=pilot/Capability=NULL
* /^https\:\/\/iam\.example\.org\/,.*$/ /astro
* "https://other.example.org/geo,robot@example.org" "/geo"

* probe /ops
* /^(bio|med)\d{3}$/i /biomed
* /test/ dteam
"""
ISSUER = "https://iam.example.org/"
JOBS = [
    ("ada", ISSUER, "7dee-38a3", "/astro/Role=pilot/Capability=NULL"),
    ("ada", ISSUER, "7dee-38a3-0", "/astro"),
    ("ada", "https://iamXexample.org/", "7dee-38a3", ""),
    ("ada", "https://other.example.org/geo", "robot@example.org", "/geo"),
    ("ada", "https://other.example.org/geo", "7dee-38a3", ""),
    ("probe", ISSUER, "7dee-38a3", "/ops"),
    ("probe2", "", "", ""),
    ("MED042", "", "", "/biomed"),
    ("bio42", "", "", ""),
    ("a-test-1", "", "", "/dteam"),
    ("ada", "https://test.example.org/", "9", "/dteam"),
]


def read(text):
    return read_group_map("a.map", BytesIO(text.encode()))


@pytest.mark.parametrize(("owner", "issuer", "subject", "fqan"), JOBS)
def test_the_rules_give_the_fqan_that_the_ce_would(owner, issuer, subject, fqan):
    identity = OwnIdentity("ce.example.org", subject, "", issuer)
    assert owner_of(batch_account(owner, ""), identity, read(GROUP_MAP).rules).fqan == fqan


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + GROUP_MAP.replace("\n", "\r\n"),
        GROUP_MAP.replace(" ", " \t").replace("\n", " \n  "),
        GROUP_MAP.rstrip(),
        GROUP_MAP + "* probe /later\n",
    ],
    ids=["windows", "spaces", "no last line feed", "a key twice"],
)
def test_the_file_may_be_saved_in_other_ways(text):
    assert read(text) == read(GROUP_MAP)
    assert read(text).notes == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (r"* /^cms[0-9]+$/ /cms", "no shell pattern"),
        (r"* /^(a|b){40}$/ /cms", "no shell pattern"),
        (r"* /^(cms).*$/ /\1", "one fixed FQAN"),
        (f"* {'a' * 300} /cms", "no shell pattern"),
        ("* cms", "the CE too ignores"),
        ("* /^cms cms", "the CE too ignores"),
        ("SCITOKENS cms /cms", "the CE too ignores"),
        ("@include more.map", "@include is not followed"),
    ],
    ids=lambda value: value[:20],
)
def test_a_line_that_gives_no_exact_rule_is_named(line, cause):
    group_map = read(f"* probe /ops\n{line}\n")
    assert group_map.rules == [Rule("user", "probe", "/ops")]
    (note,) = group_map.notes
    assert note.startswith("Left out a.map, line 2: ")
    assert cause in note


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("[db]\npassword = secret\n", "Is this the CE's apel_acct_group.map"),
        ("".join(f"* user{n} /cms\n" for n in range(2000)), "line 1001: .* over 1,000 rules"),
    ],
    ids=["another file", "too long"],
)
def test_a_file_is_refused_with_its_cause(text, fault):
    with pytest.raises(Refusal, match=fault):
        read(text)


def test_patterns_match_just_what_their_expression_finds():
    rng, translated = Random(1), 0
    pieces = [*"aA1.^$|()?*+", ".*", r"\.", r"\*", r"\d", "[a1]", "[^a]", "{2}", "{0,2}", "(a|1)"]
    texts = ["".join(text) for size in range(4) for text in product("aA1.*", repeat=size)]
    for _ in range(1500):
        expression = "".join(rng.choices(pieces, k=rng.randint(1, 5)))
        ignores_case = rng.random() < 0.3
        try:
            patterns = patterns_for(expression, ignores_case=ignores_case)
        except NoPatterns:
            continue
        translated += 1
        search = re.compile(expression, re.IGNORECASE * ignores_case).search
        matched = [text for text in texts if any(fnmatchcase(text, each) for each in patterns)]
        assert matched == list(filter(search, texts)), expression
    assert translated > 300
