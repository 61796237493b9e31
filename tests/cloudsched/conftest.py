import pytest

from tests.cloudsched.nova_stand_in import Nova


@pytest.fixture
def nova():
    with Nova() as stand_in:
        yield stand_in
