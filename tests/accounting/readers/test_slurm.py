from zoneinfo import ZoneInfo

import pytest

from accounting.sources.files import stream
from accounting.sources.readers.sacct import COMMAND
from portal.core.errors import Refusal
from tests.accounting.readers.samples import LINES, LOGS, SACCT, Follower, edited, jobs_of, parse

JOB = {
    "JobID": "7",
    "User": "ada",
    "Start": "2026-09-14T11:00:00",
    "End": "2026-09-14T12:00:00",
    "Elapsed": "01:00:00",
    "TotalCPU": "1-00:00:01",
    "Partition": "grid",
    "NCPUS": "32",
    "NNodes": "2",
    "NodeList": "wn[01-02]",
}
END = 1789387200


def log_of(columns):
    return "|".join(columns) + "\n" + "|".join(columns.values()) + "\n"


def job_with(zone="UTC", **columns):
    (job,) = jobs_of(parse("slurm", log_of(JOB | columns), ZoneInfo(zone)))
    return job


@pytest.fixture
def log(tmp_path):
    return Follower(tmp_path / "log", "slurm")


@pytest.mark.parametrize(
    "content",
    [
        log_of(dict(reversed(JOB.items()))),
        log_of(JOB).replace("NCPUS", "AllocCPUS"),
        log_of({name.lower(): text for name, text in JOB.items()}),
        log_of(JOB).replace("\n", "|\n"),
        "\ufeff" + log_of(JOB).replace("\n", "\r\n"),
        log_of({f"{name} ": text for name, text in JOB.items()}),
        "September\n\n" + log_of(JOB),
        log_of({"JobName": "a|b\nc|d"} | JOB),
        log_of(JOB | {"JobName": "a|b"}),
        log_of({"JobID": "7", "JobName": "a|b"} | JOB | {"Constraints": "x|y|z", "State": "OK"}),
    ],
)
def test_a_header_says_which_column_is_which(content):
    assert jobs_of(parse("slurm", content)) == [job_with()]
    assert job_with()[2:9] == (END - 3600, END - 3600, END, 3600, 86401, 32, 2)


def test_appended_output_may_change_its_columns():
    content = f"{LINES['slurm']}\n{log_of(JOB)}{log_of(dict(reversed(JOB.items())))}x\n"
    parsed = parse("slurm", content)
    assert [job.account.user for job in jobs_of(parsed)] == ["atlpil07", "ada", "ada"]
    assert [rejection.line_index for rejection in parsed.rejections] == [5]


def test_a_run_that_starts_in_the_middle_of_a_file_knows_its_header(log, monkeypatch):
    monkeypatch.setattr(stream, "READ_BYTES", 1000)
    content = SACCT.read_bytes()
    log.read(content[: content.index(b"tier2|12|")]).read(content)
    assert (log.entries, log.reasons) == (jobs_of(parse("slurm", content)), [])


def test_a_rejected_record_is_kept_with_its_header_so_that_it_can_be_retried():
    (rejection,) = parse("slurm", log_of(JOB | {"Elapsed": "long"})).rejections
    assert jobs_of(parse("slurm", rejection.text.replace("long", "01:00:00"))) == [job_with()]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (log_of(JOB).replace("TotalCPU", "UserCPU"), "header names no TotalCPU"),
        ((edited("slurm", "|atlas|", "|atlas|account|") + "\n") * 2, "not APEL's"),
        ((edited("slurm", "|grid|", "|grid|normal|") + "\n") * 2, "not APEL's"),
        (log_of(JOB).partition("\n")[2], "not APEL's"),
        ('{\n  "jobs": [\n  ]\n}\n', "sacct --json"),
        (log_of(JOB).replace("|", ":"), "separator ':', which ordinary values hold"),
        (log_of(JOB).replace("|", ";").replace("User", "UID"), "header names no User"),
        (log_of(JOB).partition("\n")[2].replace("|", ","), "No line has the shape"),
        pytest.param(log_of({f"C{n}": "" for n in range(10**5)} | JOB), "more columns", id="wide"),
        ("JobID  JobName\n------ ------\n7      fit\n", "without -P"),
    ],
)
def test_other_output_of_sacct_is_refused_with_the_right_command(log, content, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        log.read(content.encode())
    assert COMMAND in str(refusal.value)


def test_only_times_with_no_zone_are_in_the_sources():
    def end_and_zone(**times):
        job = job_with("Europe/Zurich", **times)
        return job.end_time, job.account.time_zone

    assert end_and_zone() == (END - 7200, "Europe/Zurich")
    assert end_and_zone(Start=str(END - 3600), End=str(END)) == (END, "")
    assert end_and_zone(Start="2026-09-14T11:00:00Z", End="2026-09-14T13:00:00+0100") == (END, "")


@pytest.mark.parametrize(
    ("hosts", "node"),
    [
        ("wn7.example.org", "wn7"),
        ("gen3-[007-008,011],gpu1", "gen3-007"),
        ("gpu1,wn[01-02]", "gpu1"),
        ("r[1-2]n[03,05]", "r1n03"),
    ],
)
def test_the_node_is_the_first_of_the_list(hosts, node):
    assert job_with(NodeList=hosts).node == node


@pytest.mark.parametrize(
    ("tres", "gpus"),
    [
        ("cpu=8,gres/gpu:a100=2,gres/gpu=2,gres/gpumem=80G", 2),
        ("gres/gpu:a100=2,gres/gpu:t4=1", 3),
        ("cpu=8,gres/gpuutil=90", 0),
    ],
)
def test_each_gpu_counts_once(tres, gpus):
    assert job_with(AllocTRES=tres).gpus == gpus


def test_the_steps_of_a_run_that_goes_on_do_not_add_to_the_run_before():
    ended, running = JOB | {"MaxRSS": ""}, JOB | {"End": "Unknown", "MaxRSS": ""}
    step = running | {"JobID": "7.batch", "MaxRSS": "9G"}
    content = log_of(ended) + "".join("|".join(row.values()) + "\n" for row in (running, step))
    assert [job.memory_real for job in jobs_of(parse("slurm", content))] == [0]


def test_an_empty_line_does_not_part_a_job_from_its_steps():
    content = LOGS["slurm"].read_text()
    assert jobs_of(parse("slurm", content.replace("\n", "\n\n"))) == jobs_of(
        parse("slurm", content)
    )


def test_columns_that_never_settle_are_rejected():
    parsed = parse("slurm", "".join(log_of(JOB | {f"Other{n % 2}": ""}) for n in range(120)))
    assert parsed.entries == 99
    assert "columns change more than 100 times" in parsed.rejections[0].reason


def test_swapped_counts_of_nodes_and_cpus_are_rejected():
    (rejection,) = parse("slurm", log_of(JOB | {"NCPUS": "2", "NNodes": "32"})).rejections
    assert rejection.reason == "The job has 32 nodes but only 2 CPUs."
