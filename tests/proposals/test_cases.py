from pathlib import Path

from tests.steps import cases_in, run_case


@cases_in(Path(__file__).parent / "cases")
def test_a_case_gives_its_results(case, db):
    run_case(case)
