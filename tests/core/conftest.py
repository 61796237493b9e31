import pytest
from django.test import Client

from portal.core.models import User


@pytest.fixture
def bob(db):
    """A second operator's browser."""
    client = Client()
    client.force_login(User.objects.create_superuser("bob"))
    return client
