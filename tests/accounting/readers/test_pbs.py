import pytest

from tests.accounting.readers.samples import LINES, edited, jobs_of, parse

HOSTS = "exec_host=wn0101/0+wn0101/1+wn0102/0+wn0102/1"


@pytest.mark.parametrize(
    ("allocation", "expected"),
    [
        (HOSTS, (4, 2, 0, "wn0101")),
        (
            "exec_host=a.x/0*0+b.x/0*0 "
            "exec_vnode=(a[0]:ncpus=4:ngpus=1+a[1]:ncpus=4)+(b:ncpus=8:ngpus=2)",
            (16, 2, 3, "a"),
        ),
        ("exec_host=a/0*8 exec_vnode=(a:mem=1gb) Resource_List.ngpus=4", (8, 1, 4, "a")),
        ("exec_host=a/0*0 Resource_List.nodes=1:ppn=6", (6, 1, 0, "a")),
        ("Resource_List.nodes=2:ppn=8:gpus=1+big:ppn=4", (20, 3, 2, "")),
        ("", (1, 0, 0, "")),
    ],
)
def test_cores_come_from_the_vnodes_or_the_hosts_or_the_request(allocation, expected):
    (job,) = jobs_of(parse("pbs", edited("pbs", HOSTS, allocation)))
    assert (job.processors, job.node_count, job.gpus, job.node) == expected


def test_a_requeued_run_counts_only_if_it_has_a_wall_time():
    run = edited("pbs", ";E;", ";R;")
    idle = [run.replace("walltime=01:00:00", "walltime=00:00:00"), run.partition("user=")[0]]
    parsed = parse("pbs", "\n".join([run, run.replace(" end=1789387200", ""), *idle]))
    assert jobs_of(parsed) == jobs_of(parse("pbs", LINES["pbs"])) * 2
    assert parsed.skipped == 2


def test_a_quoted_value_cannot_pose_as_another_record():
    line = edited("pbs", "jobname=fit", f'account="{LINES["pbs"].replace("7100", "666")}"')
    assert jobs_of(parse("pbs", line)) == jobs_of(parse("pbs", LINES["pbs"]))
