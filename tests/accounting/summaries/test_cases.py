from pathlib import Path

import pytest

from tests.steps import cases_in, run_case

pytestmark = pytest.mark.postgresql


@cases_in(Path(__file__).parent / "cases")
def test_cases(case, db):
    run_case(case)
