import json
from importlib import import_module

import pytest

from accounting.apel.domain.policy import Hosts, Omission, Policy
from accounting.domain.message_formats import JOBS_V04

pytestmark = pytest.mark.postgresql

columns_of = import_module("accounting.migrations.0008_basis_in_columns").columns_of

FORMAT = "Format(kind=<Kind.JOBS: 'jobs'>, version='v0.4', title='APEL-individual-job-message')"


@pytest.mark.parametrize(
    ("stored", "policy"),
    [
        (
            "local_before=None, include_vos=(), exclude_vos=(), withhold_dns=False))",
            Policy(JOBS_V04),
        ),
        (
            "local_before=7, include_vos=('a', \"it's)\"), exclude_vos=('b',), withhold_dns=True))",
            Policy(JOBS_V04, 7, ("a", "it's)"), ("b",), withhold_dns=True),
        ),
        (
            "local_before=None, include_vos=(), exclude_vos=(), withhold_dns=False))Hosts("
            "default=<Hold.BEFORE_FIRST_MONTH: 'before the first month to publish'>, "
            "exceptions={'ce1': None, 'ce2': <Hold.HOST: 'the submit host is held back'>})",
            Policy(
                JOBS_V04,
                hosts=Hosts(Omission.BEFORE_FIRST_MONTH, {"ce1": None, "ce2": Omission.HOST}),
            ),
        ),
    ],
)
def test_a_released_basis_becomes_the_one_that_its_month_has_now(stored, policy):
    columns = columns_of(f"('SITE-1', 7, Policy(format={FORMAT}, {stored}")
    assert json.loads(json.dumps(list(columns.values()))) == ["SITE-1", 7, policy.as_json()]
