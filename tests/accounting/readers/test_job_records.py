import json
from io import StringIO
from zoneinfo import ZoneInfo

import pytest
from django.core.management import call_command

from accounting.domain.entries import OwnIdentity
from accounting.sources.readers.chunks import Chunk, parse_chunk
from accounting.sources.readers.job_records import JobRecordReader
from portal.core.errors import Refusal
from tests.accounting.ingest.helpers import ingest
from tests.accounting.readers.samples import CASES, NOW, STEP_CASES, Follower, jobs_of, parse

END = 1789387200
RECORD = {"LocalJobId": "pod-1", "EndTime": END, "WallDuration": 3600}


def line_with(**fields):
    return json.dumps(RECORD | fields) + "\n"


def job_with(**fields):
    (job,) = jobs_of(parse("records", line_with(**fields), ZoneInfo("Europe/Zurich")))
    return job


def test_three_fields_make_a_local_job_of_one_core():
    job = job_with()
    assert (job.start_time, job.processors, job.identity) == (END - 3600, 1, None)


@pytest.mark.parametrize(
    "fields",
    [
        {"EndTime": str(END), "WallDuration": "01:00:00"},
        {"EndTime": END + 0.25, "WallDuration": 3600.2, "Queue": None, "MemoryReal": "lots"},
        {"EndTime": "2026-09-14T12:00:00Z", "StartTime": "2026-09-14 13:00:00+02:00"},
        {"Processors": 1.0, "Labels": {"app": ["x"]}, "ServiceLevelType": "HEPSPEC"},
    ],
)
def test_values_may_be_written_in_other_ways(fields):
    assert job_with(**fields) == job_with()


@pytest.mark.parametrize(
    ("cores", "processors", "wall"), [(0.25, 1, 900), (1.5, 2, 2700), ("0.1", 1, 360), (2, 2, 3600)]
)
@pytest.mark.parametrize("start", [None, END - 3600])
def test_a_share_of_a_core_keeps_its_core_hours_and_its_times(cores, processors, wall, start):
    job = job_with(Processors=cores, StartTime=start, CpuDuration=300)
    assert (job.processors, job.wall_duration, job.cpu_duration) == (processors, wall, 300)
    assert (job.start_time, job.end_time) == (END - 3600, END)


def test_a_share_of_a_core_keeps_its_gpu_hours():
    job = job_with(Processors=0.25, Gpus=2)
    assert job.gpus * job.wall_duration == 2 * 3600


def test_a_record_of_another_site_is_rejected():
    reader = JobRecordReader(site_names=("NEW", "OLD"))
    content = "".join(line_with(Site=site) for site in ("NEW", "old ", "", None, "OTHER"))
    parsed = parse_chunk(reader, NOW, Chunk(content.encode()))
    (rejection,) = parsed.rejections
    assert rejection.reason.startswith("Site is 'OTHER', which is neither NEW nor a former name")
    assert parsed.entries == 4


def test_a_time_with_no_zone_is_in_the_sources():
    job = job_with(EndTime="2026-09-14T14:00:00")
    assert (job.end_time, job.account.time_zone) == (END, "Europe/Zurich")


@pytest.mark.parametrize(
    ("fields", "identity"),
    [
        ({"SubmitHost": "k8s", "VO": "cms", "VORole": "pilot"}, ("k8s", "", "/cms/Role=pilot")),
        ({"InfrastructureType": "Grid", "FQAN": "/None/Role=NULL"}, ("grid-batch", "", "")),
        ({"InfrastructureType": "local", "SubmitHost": "k8s"}, None),
        ({"SubmitHost": "local-batch", "GlobalUserName": "ada"}, None),
    ],
)
def test_a_grid_job_names_its_own_identity(fields, identity):
    assert job_with(**fields).identity == (identity and OwnIdentity(*identity))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (line_with(EndTime=None), "has no EndTime"),
        (line_with(EndTime=END * 1000), "EndTime is '1789387200000'"),
        (line_with(WallDuration=-5), "WallDuration is '-5'"),
        (line_with(CpuDuration=float("nan")), "CpuDuration is 'nan'"),
        (line_with(LocalJobId="a\nb"), "holds a line break"),
        (line_with(Processors=1e-9), "Processors is 1e-09, which is less than 0.001."),
        (line_with(Gpus=True), "Gpus is neither"),
        (line_with(Gpus=1e19), "beyond belief"),
        (line_with(Queue="\ud800"), "cannot be stored"),
        (line_with(ServiceLevel=9, ServiceLevelType="DB12"), "needs a ServiceLevelType"),
        (line_with(InfrastructureType="cloud"), "grid or local"),
        ("{'LocalJobId': 1}\n", "not JSON"),
        ("7\n", "not a JSON object"),
        ('{"a":' * 50_000 + "\n", "nested more than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_record_costs_only_itself(line, reason):
    parsed = parse("records", line_with() + line + line_with())
    (rejection,) = parsed.rejections
    assert reason in rejection.reason
    assert parsed.entries == 2


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_that_is_not_one_object_a_line_is_refused(tmp_path, indent):
    with pytest.raises(Refusal, match="one JSON object a line"):
        Follower(tmp_path / "log", "records").read(json.dumps([RECORD] * 2, indent=indent).encode())


@pytest.mark.parametrize(
    ("case", "log_format", "gpus"),
    [
        (CASES / "every-field", "lsf", 0),
        (CASES / "array-elements-end-together", "lsf", 0),
        (STEP_CASES / "slurm-gpus", "slurm", 2),
        (STEP_CASES / "part-of-a-core", "records", 0),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_the_portals_own_export_reads_back_as_the_same_jobs(db, tmp_path, case, log_format, gpus):
    def exported(site):
        out = StringIO()
        call_command("accounting_export", "jobs", "--site", site, "--format", "json", stdout=out)
        rows = json.loads(text := out.getvalue())
        return text, [row | {"Site": "", "SubmitHostType": ""} for row in rows]

    ingest("--site", "A", "--benchmark", "HEPSPEC=10", "--format", log_format, case / "logs")
    text, jobs = exported("A")
    (tmp_path / "jobs.json").write_text(text.replace('"Site": "A"', '"Site": "B"'))
    ingest("--site", "B", "--format", "records", tmp_path / "jobs.json")

    assert exported("B")[1] == jobs != []
    assert max(job["Gpus"] for job in jobs) == gpus
    assert all(job["Node"] for job in jobs) or log_format == "records"
