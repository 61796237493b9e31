import pytest

from cloudsched.models import VM, Group
from tests.cloudsched.nova_stand_in import Nova
from tests.cloudsched.polling import add_cloud
from tests.cloudsched.world import Project, World


@pytest.fixture
def nova():
    with Nova() as stand_in:
        yield stand_in


@pytest.fixture
def world(db, monkeypatch):
    """The scheduled group atlas, with the cloud north on a project of 20 cores."""
    world = World(monkeypatch)
    world.group = Group.objects.create(
        name="atlas", htcondor_fqdn="127.0.0.1:1", is_scheduled=True, default_image="alma9"
    )
    world.cloud = add_cloud("http://127.0.0.1:1", "north")
    world.north = world.projects["north"] = Project(world, cores=20)
    return world


@pytest.fixture
def busy(world):
    """One VM of the portal's, which runs a job for hours."""
    world.waiting["atlas"], world.job_seconds = 1, 10_000
    world.step()
    world.step(40)
    assert VM.objects.get().state == "running"
    return world.north.booted[0]


@pytest.fixture(scope="session")
def moto():
    from moto.server import ThreadedMotoServer

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("MOTO_EC2_LOAD_DEFAULT_AMIS", "false")
        server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
        server.start()
        yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
        server.stop()
