import gzip
from importlib.util import find_spec
from itertools import count

import pytest

from accounting.domain.entries import OwnIdentity
from accounting.sources.files import stream
from accounting.sources.readers.chunks import Chunk, parse_chunk
from accounting.sources.readers.htcondor import HTCondorReader
from portal.core.errors import Refusal
from tests.accounting.readers.samples import HISTORY, NOW, Follower, jobs_of, parse

START, END = 1789383600, 1789387200
JOB_ID = "ce.example.org#9.0#1789378200"
OWN_CE = "ce.example.org:9619/ce.example.org-condor"
RUN = 'ClusterId=9 ProcId=0 RunInstanceId=0 Owner="ada" CurrentTime=1789387200'
THREE_SLOTS = '"slot1_1@wn1.example.org,slot1_2@wn1.example.org,slot1_1@wn2.example.org"'
AD = {
    "ClusterId": 9,
    "GlobalJobId": f'"{JOB_ID}"',
    "Owner": '"ada"',
    "QDate": START - 60,
    "JobStartDate": START,
    "EnteredCurrentStatus": END,
    "RemoteWallClockTime": 3600.0,
    "RemoteUserCpu": 3000.0,
    "RemoteSysCpu": 40.0,
}
# What HTCondor-CE's job router puts in every job.
ROUTED_CPUS = (
    "ifThenElse(WantWholeNode is true, !isUndefined(TotalCpus) ? TotalCpus : JobCpus, OriginalCpus)"
)
needs_classads = pytest.mark.skipif(not find_spec("classad2"), reason="Published for Linux only.")


def ad_with(end="*** Offset = 0\n", **attributes):
    lines = (f"{name} = {value}\n" for name, value in (AD | attributes).items() if value != "")
    return "".join(lines) + end


def job_with(**attributes):
    (job,) = jobs_of(parse("history", ad_with(**attributes)))
    return job


@pytest.mark.parametrize(
    ("after_end", "real", "virtual", "cores", "factor"),
    [
        ("900|2000|8|1.5|", 900, 2000, 8, 1.5),
        ("2000|8|1.5|", 0, 2000, 8, 1.5),
        ("2000|256|1|", 0, 2000, 256, 1),
        ("2000|257|1|", 2000, 257, 1, 0),
        ("8|24|1|", 8, 24, 1, 0),
        ("900|200|8|", 900, 200, 8, 0),
        ("2000|8|", 0, 2000, 8, 0),
        ("undefined|2000|8|", 0, 2000, 8, 0),
    ],
)
def test_the_scripts_dropped_columns_are_told_apart(after_end, real, virtual, cores, factor):
    (job,) = jobs_of(parse("htcondor", f"{JOB_ID}|ada|3600|3000|40|{START}|{END}|{after_end}\n"))
    assert (job.memory_real, job.memory_virtual, job.processors) == (real, virtual, cores)
    assert job.account.host_factor == factor


@pytest.mark.parametrize(
    ("figures", "skipped"),
    [
        (f"0|0|0|{END}|24|8|1.0|", 1),
        (f"0.0|{END}|24|1|", 1),
        (f"{END}|24|8|1.0|", 1),
        (f"0|0|0|undefined|{END}|0|24|8|1.0|", 1),
        (f"3600|3000|40|{START}|0|2000|8|1.0|", 0),
        (f"3600|40|{START}|{END}|900|2000|8|1.0|", 0),
        (f"3600|3000|40|{START}|{END}|900|2000|", 0),
    ],
)
def test_a_line_that_lacks_more_is_skipped_only_if_the_job_never_ran(figures, skipped):
    parsed = parse("htcondor", f"{JOB_ID}|ada|{figures}\n")
    assert (parsed.entries, parsed.skipped, parsed.rejected) == (0, skipped, 1 - skipped)


@pytest.mark.parametrize("start", ["", "0|", "undefined|", "|"])
def test_a_line_with_wall_time_and_no_start_is_of_a_job_that_ran(start):
    line = f"{JOB_ID}|ada|3600|3000|40|{{}}{END}|900|2000|8|1.0|\n".format
    (job,) = jobs_of(parse("htcondor", line(start)))
    assert [job] == jobs_of(parse("htcondor", line(f"{START}|")))


@pytest.mark.parametrize("job_id", ["7340.0_ce.example.org", "7340", "7340.0"])
def test_the_scripts_lines_are_known_by_their_columns(tmp_path, job_id):
    line = f"{job_id}|ada|3600|3000|40|{START}|{END}|900|2000|8|1.0|\n"
    (job,) = Follower(tmp_path / "batch", "htcondor").read(line.encode()).entries
    assert (job.job_id, job.processors) == (job_id, 8)


def test_an_old_file_of_jobs_that_never_ran_is_not_refused(tmp_path):
    line = f"7340.0_ce.example.org|ada|0|0|0|{END}|24|8|1.0|\n"
    log = Follower(tmp_path / "batch", "htcondor").read(line.encode())
    assert (log.entries, log.reasons) == ([], [])


def test_a_job_has_the_same_key_and_usage_from_the_history_as_from_the_script():
    (printed,) = jobs_of(parse("htcondor", f"{JOB_ID}|ada|3600|3000|40|{START}|{END}|0|0|1|\n"))
    account = printed.account._replace(lacks_submit_times=False)
    assert job_with() == printed._replace(submit_time=START - 60, account=account)


@pytest.mark.parametrize(
    "content",
    [
        ad_with(end="\n") * 2,
        ad_with() + "\n\n" + ad_with(end=""),
        "".join(f"{name.upper()} = {value}\n" for name, value in [*AD.items()]).join(["", "***\n"])
        * 2,
        ad_with().replace(" = ", "=").replace("ClusterId=", "ClusterId = ") * 2,
        ad_with(RemoteWallClockTime="3.600000000000000E+03", RoutedToJobId="undefined") * 2,
    ],
)
def test_ads_may_be_written_in_other_ways(content):
    assert jobs_of(parse("history", content)) == [job_with()] * 2


@pytest.mark.parametrize(
    ("ad", "reason"),
    [
        (ad_with(GlobalJobId=""), "no GlobalJobId"),
        (ad_with(EnteredCurrentStatus=""), "no EnteredCurrentStatus"),
        (ad_with(RemoteUserCpu='"much"'), "RemoteUserCpu is"),
        (ad_with(JobStatus='"Done"'), "JobStatus is"),
        (ad_with(StarterExitStatus=0), "a startd's history"),
        (ad_with(JobStartDate=3600), "before the year 2000"),
        (ad_with(MachineAttrApelSpecs0="[ HEPSPEC = 1e9 ]"), "benchmark level"),
        (ad_with(end="garbled\n***\n"), "'garbled' is not of the form"),
        (ad_with(end=""), "cut short"),
        (ad_with(end="")[:-4], "cut short"),
        (ad_with(Environment="x" * 1_100_000), "longer than 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_ad_costs_only_itself(ad, reason):
    parsed = parse("history", ad_with() + ad + ad_with())
    (rejection,) = parsed.rejections
    assert reason in rejection.reason
    assert rejection.line_index == len(AD) + 1
    assert jobs_of(parsed) == [job_with()] * 2


@pytest.mark.parametrize(
    "ad",
    [
        ad_with(RoutedToJobId='"61.0"'),
        *(ad_with(JobStatus=status) for status in (1, 2, 5, 6, 7)),
        *(ad_with(JobStatus=4, JobUniverse=universe) for universe in (7, 9, 12)),
        ad_with(JobStatus=3, JobStartDate="", RemoteWallClockTime=0.0),
        ad_with(JobStatus=4, ServerTime=END + 9, LeaveJobInQueue="JobStatus == 4"),
        ad_with(JobStatus=3, EpochWriteDate=END, end="\n"),
        ad_with(JobStatus=3, end=f"*** EPOCH {RUN}\n"),
        f"TransferTotalBytes = 73\n*** INPUT {RUN}\n",
        "-- Schedd: ce.example.org : <192.0.2.1:9618>\n",
    ],
    ids=count(),
)
def test_what_is_no_finished_work_of_a_worker_is_skipped(ad):
    parsed = parse("history", ad_with() + ad)
    assert (jobs_of(parsed), parsed.rejected) == ([job_with()], 0)
    assert parsed.skipped


@pytest.mark.parametrize("status", [3, 4, "undefined"])
@pytest.mark.parametrize("universe", [1, 5, 10, 13])
def test_a_removed_or_completed_job_of_any_other_universe_counts(status, universe):
    assert job_with(JobStatus=status, JobUniverse=universe, MaxHosts=1) == job_with()


def test_a_job_that_is_just_leaving_the_queue_is_the_same_job_as_in_the_history():
    assert job_with(JobStatus=4, ServerTime=END, LeaveJobInQueue="false") == job_with()


@pytest.mark.parametrize(
    ("attributes", "slots", "nodes"),
    [
        ({"JobUniverse": 11, "MaxHosts": 3, "AllRemoteHosts": THREE_SLOTS}, 3, 2),
        ({"JobUniverse": 11, "MaxHosts": 1, "AllRemoteHosts": THREE_SLOTS}, 3, 2),
        ({"JobUniverse": 5, "MaxHosts": 3, "AllRemoteHosts": THREE_SLOTS}, 3, 2),
        ({"JobUniverse": 11, "MaxHosts": 3}, 3, 0),
        ({"JobUniverse": 8, "MaxHosts": 3}, 3, 0),
        ({"JobUniverse": 11}, 1, 0),
        ({"JobUniverse": 5, "MaxHosts": 3}, 1, 0),
    ],
)
def test_cores_and_gpus_are_for_each_slot_of_a_parallel_job(attributes, slots, nodes):
    job = job_with(RequestCpus=4, CpusProvisioned=16, RequestGPUs=2, **attributes)
    assert (job.processors, job.gpus, job.node_count) == (4 * slots, 2 * slots, nodes)


@pytest.mark.parametrize(
    ("attributes", "cpu"),
    [
        ({"NumJobStarts": 3}, 9100),
        ({"NumJobStarts": 3, "NumJobReconnects": 1}, 9100),
        ({"NumJobStarts": 1, "NumJobReconnects": 1}, 3040),
        ({"RemoteUserCpu": 0.0, "RemoteSysCpu": ""}, 9100),
        ({"RemoteUserCpu": 27000.0, "RemoteSysCpu": 300.0, "JobUniverse": 11}, 27300),
        ({"CumulativeRemoteUserCpu": 0.0, "CumulativeRemoteSysCpu": "undefined"}, 3040),
    ],
)
def test_cpu_time_is_of_all_runs_and_slots_once(attributes, cpu):
    cumulative = {"CumulativeRemoteUserCpu": 9000.0, "CumulativeRemoteSysCpu": 100.0}
    assert job_with(**cumulative | attributes).cpu_duration == cpu


@pytest.mark.parametrize(
    ("attributes", "start"),
    [
        ({"JobStartDate": ""}, START),
        ({"JobStartDate": 0}, START),
        ({"JobStartDate": "", "JobCurrentStartDate": START - 30}, START - 30),
        ({"JobStartDate": "", "JobCurrentStartDate": END - 30}, START),
    ],
)
def test_an_ad_with_wall_time_and_no_start_is_of_a_job_that_ran(attributes, start):
    assert job_with(**attributes) == job_with()._replace(start_time=start)


@pytest.mark.parametrize("end", ["*** Offset = 0\n", "\n"])
@pytest.mark.parametrize("ads", [1, 200])
def test_a_startds_history_is_refused(tmp_path, end, ads):
    ad = ad_with(end, JobStatus=4, BadputCausedByDraining="false", StarterExitStatus=0)
    with pytest.raises(Refusal, match=r"a startd's history.* the schedd's history"):
        Follower(tmp_path / "history", "history").read(ad.encode() * ads)


def test_one_users_attribute_does_not_get_a_history_refused(tmp_path):
    content = ad_with(StarterExitStatus=0) + ad_with() * 2
    log = Follower(tmp_path / "history", "history").read(content.encode())
    assert (len(log.entries), len(log.reasons)) == (2, 1)


@needs_classads
@pytest.mark.parametrize(
    ("attributes", "processors"),
    [
        ({"RequestCpus": ROUTED_CPUS, "OriginalCpus": 8}, 8),
        ({"RequestCpus": ROUTED_CPUS, "WantWholeNode": "true", "JobCpus": "2 * MY.N", "n": 32}, 64),
        ({"RequestCpus": "TARGET.Cpus", "CpusProvisioned": 16}, 16),
        ({"RequestCpus": "A", "A": "RequestCpus + A", "CpusProvisioned": 2}, 2),
        ({"RequestCpus": 'size(userHome("root"))'}, 1),
        ({"RequestCpus": "(" * 900 + "4"}, 1),
        ({"RequestCpus": '"eight"'}, 1),
        ({"RequestCpus": "[a = b + b; b = 2].a"}, 1),
        ({"RequestCpus": 'size/**/("four")'}, 1),
        ({"RequestCpus": "(-9223372036854775807 - 1) % -1"}, 1),
        ({"RequestCpus": 'ifThenElse(Owner == "ADA", max({2, 6}) / 2, 1)'}, 3),
        ({"RequestCpus": "4.0"}, 4),
    ],
)
def test_requested_cpus_may_be_an_expression(attributes, processors):
    assert job_with(**attributes).processors == processors


def test_provisioned_gpus_beat_requested_ones():
    assert job_with(RequestGpus=2).gpus == 2
    assert job_with(RequestGpus=2, GPUsProvisioned=1).gpus == 1
    assert job_with(RequestGpus=2, GPUsProvisioned=0).gpus == 0


@pytest.mark.parametrize(
    ("attributes", "identity"),
    [
        ({"x509UserProxyFirstFQAN": '"/cms"'}, None),
        ({"RoutedFromJobId": '"6.0"'}, OwnIdentity(OWN_CE, "", "")),
        (
            {"x509userproxysubject": r'"/CN=A \"B\""', "x509UserProxyFirstFQAN": '"/cms"'},
            OwnIdentity(OWN_CE, '/CN=A "B"', "/cms"),
        ),
        (
            {"orig_AuthTokenSubject": '"7dee"', "orig_AuthTokenIssuer": '"https://iam"'},
            OwnIdentity(OWN_CE, "7dee", "", "https://iam"),
        ),
        (
            {"orig_AuthTokenSubject": '"7dee"', "orig_AuthTokenGroups": '"/cms/pilot,/cms"'},
            OwnIdentity(OWN_CE, "7dee", "", "", "/cms/pilot"),
        ),
    ],
)
def test_a_grid_job_names_its_own_identity(attributes, identity):
    assert job_with(**attributes).identity == identity


def test_the_source_may_name_the_submit_host():
    chunk = Chunk(ad_with(RoutedFromJobId='"6.0"').encode())
    (job,) = jobs_of(parse_chunk(HTCondorReader(submit_host="ce:1/x"), NOW, chunk))
    assert job.identity.ce_id == "ce:1/x"


def test_the_nodes_newest_benchmark_and_its_factor_are_recorded():
    job = job_with(
        MachineAttrApelSpecs0="[ SI2K = 2793; hepscore23 = 1.45E+01; HEPSPEC = 12 ]",
        MachineAttrApelScaling0=1.25,
        LastRemoteHost='"slot1_2@glidein_7@wn3.example.org"',
    )
    account = job.account
    assert (account.benchmark_type, account.benchmark_level) == ("HEPscore23", 14.5)
    assert (account.host_factor, job.node) == (1.25, "wn3")


@pytest.mark.parametrize("read_bytes", [300, 1 << 20])
def test_an_ad_that_is_still_being_written_waits(tmp_path, monkeypatch, read_bytes):
    monkeypatch.setattr(stream, "READ_BYTES", read_bytes)
    content, log = HISTORY.read_bytes(), Follower(tmp_path / "history", "history")
    for end in [*range(0, len(content), 11), len(content)]:
        log.read(content[:end])
    assert (log.entries, log.reasons) == (jobs_of(parse("history", content)), [])


@pytest.mark.parametrize("name", ["history.9.0", f"history.{JOB_ID}"])
def test_the_file_of_one_job_needs_no_line_of_stars(tmp_path, name):
    log = Follower(tmp_path / name, "history").read(ad_with(end="").encode())
    assert log.entries == [job_with()]


@pytest.mark.parametrize(
    ("between", "last", "is_read"),
    [
        ("\n", ad_with(end="", RequestCpus=16), True),
        ("\n", ad_with(end="", RequestCpus=16)[:-2], False),
        ("\n", ad_with(end=""), False),
        ("***\n", ad_with(end="", RequestCpus=16), False),
    ],
    ids=["whole", "cut within a line", "cut between lines", "without its stars"],
)
def test_a_finished_files_last_ad_is_read_or_else_reported(tmp_path, between, last, is_read):
    content = gzip.compress((ad_with(end=between) + last).encode())
    log = Follower(tmp_path / "dump.gz", "history").read(content)
    assert [job.processors for job in log.entries] == [1, 16][: 1 + is_read]
    assert log.reasons == ([] if is_read else ["The file ends within this record."])
