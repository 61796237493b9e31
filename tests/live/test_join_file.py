"""The user data, as cloud-init, the kernel and HTCondor read it."""

import pytest

from cloudsched.models import Group
from cloudsched.models.contextualising import Guest, files_for
from cloudsched.scheduling.user_data import build, preview
from tests.cloudsched.polling import add_cloud
from tests.live.guest import guest, merged
from tests.processes import wait_until

pytestmark = [pytest.mark.live, pytest.mark.django_db]


@pytest.fixture
def cloud(pool):
    Group.objects.create(
        name="dune.near", htcondor_fqdn=pool.address, worker_token=pool.worker_token
    )
    cloud = add_cloud("http://127.0.0.1:1", group="dune.near")
    cloud.group.add_join_file()
    return cloud


def user_data(cloud):
    return build(cloud, files_for(cloud, cloud.group.metadata_files.all()), Guest.example(cloud))


def test_cloud_inits_schema_accepts_the_join_file(pool, cloud):
    [file] = preview(cloud)
    pool.run("tee", pool.folder / "user-data", stdin=file.content)
    assert "Valid schema" in pool.run("cloud-init", "schema", "-c", pool.folder / "user-data")


def test_cloud_inits_merger_keeps_every_files_lists(pool, cloud):
    for name, priority in {"a": 1, "b": 2, "z": 200}.items():
        content = f"#cloud-config\nwrite_files: [{{path: /{name}}}]\nruncmd: [{name}]\n"
        content += f"timezone: {name}\nhostname: {name}\n" if name != "z" else ""
        cloud.group.metadata_files.create(name=name, priority=priority, content=content)
    config = merged(pool.root, user_data(cloud))
    paths = [file["path"] for file in config["write_files"]]
    assert [*paths[:3], paths[-1]] == ["/a", "/b", "/etc/condor/tokens.d/site-portal", "/z"]
    assert [*config["runcmd"][:2], config["runcmd"][-1]] == ["a", "b", "z"]
    assert (config["timezone"], config["hostname"]) == ("b", Guest.example(cloud).name)


def test_a_files_own_merge_rule_holds(pool, cloud):
    own = "merge_how: dict(replace)+list()+str()\nruncmd: [only]\n"
    cloud.group.metadata_files.create(name="z", priority=200, content=own)
    assert merged(pool.root, user_data(cloud))["runcmd"] == ["only"]


def test_only_root_has_a_route_to_the_user_data(pool, cloud):
    """`ip route get` sends nothing, and the guest has no network but its loopback."""
    script = """
        ip link set lo up; ip route add default dev lo; ip -6 route add default dev lo
        /usr/local/sbin/close-user-data; /usr/local/sbin/close-user-data
        for address in 169.254.169.254 fd00:ec2::254; do for user in 0 65534; do
            ip route get $address ipproto tcp uid $user >/dev/null 2>&1 && echo open || echo closed
        done; done
    """
    with guest(pool.root, user_data(cloud), script, ["--net"]) as process:
        assert process.stdout.read().split() == ["open", "closed"] * 2


def test_a_vm_starts_only_its_groups_jobs(pool, cloud):
    on_the_vm = 'flavor =?= "flavor"'
    jobs = {
        "ours": f'{on_the_vm} && TARGET.group_name =?= toLower("Dune.near")',
        "ours-too": f'{on_the_vm} && "dune.near" == group_name',
        "any": on_the_vm,
        "theirs": f'{on_the_vm} && (group_name == "dune-near" || true)',
    }
    cloud.group.submitters = "pilot, daemon"
    for name, requirements in reversed(jobs.items()):
        pool.submit(f"batch_name = {name}\narguments = 1\nrequirements = {requirements}\nqueue")
    with guest(pool.root, user_data(cloud)):
        wait_until(lambda: "ours" not in pool.run("condor_q", "-af", "JobBatchName"))
        left = pool.run("condor_q", "-af", "JobBatchName", "NumJobStarts")
    pool.run("condor_rm", "-all")
    assert sorted(left.splitlines()) == ["any 0", "theirs 0"]
