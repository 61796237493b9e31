import pytest

from accounting.models import LogSource


@pytest.fixture
def logs(data_dir):
    """A folder that log sources may read."""
    folder = data_dir / "logs"
    folder.mkdir()
    return folder


@pytest.fixture
def source(site, logs):
    return LogSource.objects.create(site=site, name="LSF", paths=str(logs), enabled=False)
