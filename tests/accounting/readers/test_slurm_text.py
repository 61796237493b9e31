"""Separators and line breaks within sacct's columns. The records are model-written."""

from random import Random
from unittest import mock

import pytest

from accounting.sources.files import stream
from accounting.sources.readers import chunks
from accounting.sources.readers.gathering import Gatherer
from tests.accounting.readers.samples import Follower, content_of, jobs_of, parse
from tests.accounting.readers.test_slurm import END, JOB

# As `sacct --helpformat` lists them.
EVERY_COLUMN = """
    Account AdminComment AllocCPUS AllocNodes AllocTRES AssocID AveCPU AveCPUFreq AveDiskRead
    AveDiskWrite AvePages AveRSS AveVMSize BlockID Cluster Comment Constraints ConsumedEnergy
    ConsumedEnergyRaw Container CPUTime CPUTimeRAW DBIndex DerivedExitCode Elapsed ElapsedRaw
    Eligible End Exclusive ExitCode Extra FailedNode Flags GID Group JobID JobIDRaw JobName Layout
    Licenses MaxDiskRead MaxDiskReadNode MaxDiskReadTask MaxDiskWrite MaxDiskWriteNode
    MaxDiskWriteTask MaxPages MaxPagesNode MaxPagesTask MaxRSS MaxRSSNode MaxRSSTask MaxVMSize
    MaxVMSizeNode MaxVMSizeTask McsLabel MinCPU MinCPUNode MinCPUTask NCPUS NNodes NodeList NTasks
    OriginalSLUID OverSubscribe Partition Planned PlannedCPU PlannedCPURAW Priority QOS QOSRAW
    QOSREQ Reason ReqCPUFreq ReqCPUFreqGov ReqCPUFreqMax ReqCPUFreqMin ReqCPUS ReqMem ReqNodes
    ReqTRES Reservation ReservationId ReqReservation Restarts SegmentSize SLUID Start State StdErr
    StdIn StdOut Submit SubmitLine Suspended SystemComment SystemCPU Timelimit TimelimitRaw TotalCPU
    TRESUsageInAve TRESUsageInMax TRESUsageInMaxNode TRESUsageInMaxTask TRESUsageInMin
    TRESUsageInMinNode TRESUsageInMinTask TRESUsageInTot TRESUsageOutAve TRESUsageOutMax
    TRESUsageOutMaxNode TRESUsageOutMaxTask TRESUsageOutMin TRESUsageOutMinNode TRESUsageOutMinTask
    TRESUsageOutTot UID User UserCPU WCKey WCKeyID WorkDir
"""
FREE_TEXT = [
    *("JobName", "Comment", "AdminComment", "SystemComment", "Constraints", "Container", "Extra"),
    *("Licenses", "McsLabel", "StdErr", "StdIn", "StdOut", "SubmitLine", "WCKey", "WorkDir"),
]
TRES = "billing=32,cpu=32,gres/gpu:a100=2,gres/gpu=2,mem=64G,node=2"
GPU_JOB = JOB | {"NodeList": "wn[01,03],gpu1", "AllocTRES": TRES, "MaxRSS": "", "State": "FAILED"}
STEP = {"JobID": "7.batch", "User": "", "Partition": "", "MaxRSS": "2M", "NodeList": "wn01"}
FULL_JOB = (
    dict.fromkeys(EVERY_COLUMN.split(), "")
    | GPU_JOB
    | dict.fromkeys(("Submit", "Eligible"), JOB["Start"])
    | dict.fromkeys(("CPUTime", "UserCPU", "SystemCPU", "Suspended", "Timelimit"), "02:00:00")
    | dict.fromkeys(("CPUTimeRAW", "ElapsedRaw", "TimelimitRaw", "UID", "GID", "JobIDRaw"), "120")
    | {"AllocCPUS": "32", "AllocNodes": "2", "ReqTRES": TRES, "Flags": "SchedMain,StartReceived"}
    | {"Account": "astro", "AssocID": "41", "Cluster": "main", "Group": "astro", "QOS": "normal"}
    | {"OriginalSLUID": "s8F", "OverSubscribe": "OK", "Planned": "00:00:00", "Priority": "9"}
)
SEPARATORS = ["|", ";", ",", "\t", " ", "||", "^|^", " | ", r"\t", "<SEP>", "\x1f", "¦"]


def log_of(*rows, separator="|", end="\n"):
    lines = [rows[0], *(row.values() for row in rows)]
    return "".join(separator.join(line) + end for line in lines)


def only_job(content):
    parsed = parse("slurm", content)
    assert parsed.rejections == []
    (job,) = jobs_of(parsed)
    return job


def named(name, **columns):
    return {"JobID": "7", "JobName": name} | JOB | {"State": "FAILED"} | columns


CLEAN = only_job(log_of(GPU_JOB, GPU_JOB | STEP))
WITH_SUBMIT = CLEAN._replace(account=CLEAN.account._replace(lacks_submit_times=False))


def test_the_clean_job_has_its_figures():
    assert (CLEAN.gpus, CLEAN.node, CLEAN.memory_real, CLEAN.end_time) == (2, "wn01", 2048, END)


@pytest.mark.parametrize("ends_with_it", [False, True])
@pytest.mark.parametrize("separator", SEPARATORS)
def test_the_header_shows_the_separator(tmp_path, separator, ends_with_it):
    waiting = {"JobID": "8_[1,3]", "Partition": "a,b", "Start": "None", "NodeList": "None assigned"}
    job = GPU_JOB | {"State": "CANCELLED by 1001"}
    rows, end = (job, job | STEP, job | waiting), separator * ends_with_it + "\n"
    log = Follower(tmp_path / "log", "slurm").read(
        log_of(*rows, separator=separator, end=end).encode()
    )
    assert (log.entries, log.reasons) == ([CLEAN], [])


@pytest.mark.parametrize("separator", ["|", ",", "::"])
def test_every_column_of_free_text_may_hold_the_separator(separator):
    rng = Random(separator)
    for _ in range(40):
        texts = {
            column: separator.join(rng.choices(["zen2", "a b", "7x", "[x"], k=rng.randint(2, 9)))
            for column in rng.sample(FREE_TEXT, rng.randint(1, len(FREE_TEXT)))
        }
        step = FULL_JOB | STEP | {"TRESUsageInAve": "cpu=00:00:01,mem=2M"}
        assert only_job(log_of(FULL_JOB | texts, step, separator=separator)) == WITH_SUBMIT, texts


def test_a_long_command_may_hold_a_thousand_bars():
    job = FULL_JOB | {"SubmitLine": "sbatch --wrap " + "|".join(["sort -u"] * 1000)}
    assert only_job(log_of(job, FULL_JOB | STEP)) == WITH_SUBMIT


def test_two_lists_of_resources_are_told_apart_though_commas_part_them():
    job = {"ReqTRES": "billing=1,cpu=1,gres/gpu=1,node=2", "AllocTRES": TRES} | GPU_JOB
    assert only_job(log_of(job, job | STEP, separator=",")) == CLEAN


@pytest.mark.parametrize(("name", "constraints"), [("a|b", ""), ("fit", "(a|b)&c"), ("a|b c", "d")])
def test_the_shapes_of_user_and_partition_show_whose_bar_it_is(name, constraints):
    job = {"JobName": name, "User": "ada", "Partition": "grid", "Constraints": constraints} | JOB
    assert only_job(log_of(job)) == only_job(log_of(JOB))


def test_a_record_with_two_readings_is_rejected():
    job = {"JobName": "fit", "User": "ada", "Partition": "grid", "Constraints": "zen2|zen3"} | JOB
    parsed = parse("slurm", log_of(job))
    assert parsed.entries == 0
    assert parsed.rejections[0].reason.endswith("holds '|': User is 'ada' or 'grid'.")


def test_a_record_of_endless_separators_is_rejected():
    (rejection,) = parse("slurm", log_of(FULL_JOB | {"Comment": "|" * 100_000})).rejections
    assert rejection.reason.endswith("so often that its columns cannot be told apart.")


FORGED = "|".join(named("x", JobID="99", NCPUS="9000").values())


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("run\n2", ["6", "7", "8"]),
        (f"x\n{FORGED}\n", ["6", "7", "8"]),
        (f"x\n{FORGED}\nmore", ["6", "7", "8"]),
        ("x\nJobID|Start\n", ["6", "7", "8"]),
        ("x\ny\nprint JobID with start and elapsed\n", ["6", "7", "8"]),
        (f"x\n{FORGED}", ["6", "8"]),
        ("run\n2|b", ["6", "8"]),
    ],
)
def test_a_name_that_looks_like_a_record_adds_no_job(tmp_path, monkeypatch, name, ids):
    content = log_of(named("a", JobID="6"), named(name), named("b", JobID="8"))
    parsed = parse("slurm", content)
    assert [(job.job_id, job.processors) for job in jobs_of(parsed)] == [(n, 32) for n in ids]
    assert parsed.rejected == 3 - len(ids)
    for size in range(50, len(content), 23):
        monkeypatch.setattr(chunks, "BLOCK_BYTES", size)
        monkeypatch.setattr(stream, "READ_BYTES", size)
        assert content_of(parse("slurm", content)) == content_of(parsed)
        log = Follower(tmp_path / "log", "slurm").read(content.encode())
        assert log.entries == jobs_of(parsed)


def test_a_steps_name_adds_no_job_either():
    step = named("x\n" + FORGED.replace("|FAILED", "|FAILED\n7.0|y"), JobID="7.0")
    parsed = parse("slurm", log_of(named("a"), step, named("b", JobID="8")))
    assert [job.job_id for job in jobs_of(parsed)] == ["7", "8"]


@pytest.mark.parametrize("separator", ["|", "\t", "^|^"])
def test_epoch_seconds_are_read_in_blocks(separator):
    job = GPU_JOB | {"Start": str(END - 3600), "End": str(END)}
    with mock.patch.object(Gatherer, "add", side_effect=AssertionError):
        read = only_job(log_of(job, job | STEP, separator=separator))
    assert read == CLEAN._replace(account=CLEAN.account._replace(time_zone=""))


def test_a_block_may_mix_epoch_seconds_with_dates():
    exact = JOB | {"Start": str(END - 3600), "End": str(END)}
    jobs = jobs_of(parse("slurm", log_of(JOB, exact)))
    assert [(job.end_time, job.account.time_zone) for job in jobs] == [(END, "UTC"), (END, "")]
