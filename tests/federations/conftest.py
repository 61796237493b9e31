from datetime import UTC, datetime

import pytest

from portal.federations.models import Federation
from tests.federations.remote import Remote

NOW = datetime(2026, 10, 11, tzinfo=UTC)  # ten days into the seventh month of WLCG's year


@pytest.fixture
def october(monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: NOW)


@pytest.fixture
def federation(site):
    federation = Federation.objects.create(name="XX-T2", is_public=True)
    federation.sites.add(site)
    return federation


@pytest.fixture
def start_remote(settings, monkeypatch):
    """Start a web server on loopback, on a port that the settings allow."""
    monkeypatch.setenv("no_proxy", "*")
    settings.CRR_IMPORT_HOSTS, started = [], []

    def start():
        started.append(remote := Remote())
        settings.CRR_IMPORT_HOSTS.append(remote.host)
        return remote

    yield start
    for remote in started:
        remote.stop()


@pytest.fixture
def remote(start_remote):
    return start_remote()
