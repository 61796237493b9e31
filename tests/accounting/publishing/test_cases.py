from pathlib import Path

import pytest

from tests.apel_server import ApelServer
from tests.steps import cases_in, run_case

pytestmark = pytest.mark.postgresql


@cases_in(Path(__file__).with_name("cases"))
def test_a_case_gives_its_results(case, db):
    run_case(case, ApelServer())
