"""The cases are model-written logs, each with the job records that it must give."""

import re
from pathlib import Path

import pytest

from accounting.models import LogFile
from tests.accounting.ingest.helpers import all_job_records, ingest
from tests.accounting.readers.samples import CASES
from tests.cases import expected_of
from tests.steps import cases_in, run_case

pytestmark = pytest.mark.postgresql

SPELT_OTHERWISE = {
    "InfrastructureType": "infrastructure",
    "VOGroup": "vo_group",
    "VORole": "vo_role",
}


def value(record, apel_name):
    name = SPELT_OTHERWISE.get(apel_name) or re.sub("(?<=[a-z])(?=[A-Z])", "_", apel_name).lower()
    found = getattr(record, name)
    return float(found.level) if name == "service_level" else None if found == "" else found


@pytest.mark.parametrize("case", sorted(CASES.iterdir()), ids=lambda case: case.name)
def test_a_case_gives_its_jobs_once(db, case):
    expected = expected_of(case, "format", "jobs", "rejected")
    arguments = ["--benchmark", "HEPSPEC", "--format", expected["format"], case / "logs"]

    counts = ingest(*arguments)

    assert (counts["added"], counts["rejected"]) == (len(expected["jobs"]), expected["rejected"])
    assert ingest(*arguments)["read"] == 0
    records = {(job.local_job_id, job.end_time): job for job in all_job_records()}
    for job in expected["jobs"]:
        record = records[job["LocalJobId"], job["EndTime"]]
        assert {name: value(record, name) for name in job} == job, expected["why"]
    assert sum(file.read for file in LogFile.objects.all()) == counts["read"]


@cases_in(Path(__file__).parent / "cases")
def test_a_case_of_several_steps_gives_its_results(case, db):
    run_case(case)
