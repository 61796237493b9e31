"""Files that an operator may take for the log. The samples are model-written."""

import pytest

from portal.core.errors import Refusal
from tests.accounting.readers.samples import LINES, Follower, reader_for

LOOKALIKES = [
    ("htcondor", '[\n{\n  "In": "/dev/null",\n', "JSON, as condor_history -json"),
    ("htcondor", '{"In": "/dev/null","JobStatus": 4}\n', "JSON, as condor_history -json"),
    ("htcondor", '<?xml version="1.0"?>\n<classads>\n', "XML, as condor_history -xml"),
    ("htcondor", '{\n[\n  Owner = "ada";\n', "a list of ads in brackets"),
    ("htcondor", " ID     OWNER          SUBMITTED\n9.0    ada    9/14 11:00\n", "the table that"),
    ("htcondor", "\n\n-- Schedd: ce : <192.0.2.1>\nOWNER  BATCH_NAME   DONE\n", "the table that"),
    ("htcondor", "GlobalJobId Owner\nce#9.0#1789378200 ada\n", "a list of values"),
    ("htcondor", "\nGlobalJobId = ce#9.0#1789378200\nOwner = ada\n", "a list of values"),
    ("htcondor", "107 2 CreationTimestamp 1789378200\n101 0.0 Job Machine\n", "the state of a"),
    ("htcondor", "005 (009.000.000) 2026-09-14 12:00:00 Job terminated.\n", "a log of job events"),
    ("htcondor", "09/14/26 12:00:00 (pid:7) Shadow pid 9 exited\n", "the log of an HTCondor"),
    ("slurm", '{\n  "meta": {\n    "plugin": {\n', "JSON, as sacct --json"),
    ("slurm", '{"jobs":[{"job_id":7}]}', "JSON, as sacct --json"),
    ("slurm", "%YAML 1.1\n---\n!!str meta:\n  !!str plugin:\n", "YAML, as sacct --yaml"),
    ("slurm", "---\njobs:\n- account: astro\n", "YAML, as sacct --yaml"),
    ("slurm", "       JobID    JobName \n------------ ---------- \n7 fit\n", "the table that"),
    ("slurm", "JobId=7 UserId=ada(1) GroupId=astro(1) Name=fit\n", "Slurm's job completion log"),
    ("slurm", "JobId=7 JobName=fit\n   UserId=ada(1)\n", "the output of scontrol"),
    ("slurm", "[2026-09-14T11:00:00.120] _job_complete: JobId=7 done\n", "the log of a Slurm"),
    ("sge", "=" * 62 + "\nqname        all.q\nhostname     wn01\n", "the output of qacct -j"),
    ("sge", "Total System Usage\n    WALLCLOCK         UTIME\n=====\n", "a summary that qacct"),
    ("sge", f"# Version: 8.1.9\n1789387200:acct:{LINES['sge']}\n", "Grid Engine's reporting"),
    ("pbs", "Job Id: 7.pbs\n    Job_Name = fit\n", "the output of qstat -f"),
    ("pbs", '{\n    "timestamp":1789387200,\n    "pbs_version":"23.06",\n', "JSON, as qstat"),
    ("pbs", "\nJob: 7.pbs\n\n09/14/2026 11:00:00  S    Job Queued\n", "the output of tracejob"),
    ("pbs", "09/14/2026 11:00:00;0008;Server@pbs;Job;7.pbs;Job Run\n", "the log of a PBS"),
    ("lsf", "\nAccounting information about jobs that are: \n", "the output of bacct"),
    ("lsf", "\nJob <7[2]>, User <ada>, Project <default>\n", "the output of bjobs"),
    ("lsf", '{\n  "COMMAND":"bjobs",\n  "JOBS":1,\n', "JSON, as bjobs -json"),
    ("records", '[{"LocalJobId": "1"}, {"LocalJobId": "2"}]', "a JSON array on one line"),
    ("records", '[\n  {\n    "LocalJobId": "1"\n  }\n]\n', "JSON with each object on several"),
    ("records", "APEL-individual-job-message: v0.3\nSite: X\n", "a message for APEL"),
    ("records", "Site,LocalJobId,EndTime\nX,1,1789387200\n", "a CSV table"),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("name", "content", "kind"), LOOKALIKES)
def test_a_refusal_says_what_the_file_is_and_the_way_out(tmp_path, name, content, kind, line_end):
    with pytest.raises(Refusal) as refusal:
        Follower(tmp_path / "log", name).read(content.replace("\n", line_end).encode())
    assert str(refusal.value).startswith(f"This is {kind}")
    assert str(refusal.value).endswith(reader_for(name).advice)
