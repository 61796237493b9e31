import urllib.request

import pytest

from accounting.models import LogSource
from accounting.sources.shipper import script
from tests.accounting.sources.hosts import BothWays, Host


@pytest.fixture
def settled(monkeypatch):
    """Files count as settled from the moment that they are written."""
    monkeypatch.setattr(script, "SETTLING_SECONDS", -1)


@pytest.fixture
def host(api, site, tmp_path, monkeypatch):
    host = Host(api, LogSource.objects.create(site=site, name="Farm"), tmp_path)
    monkeypatch.setattr(urllib.request, "build_opener", lambda *handlers: host)
    monkeypatch.setattr(script.ssl, "create_default_context", lambda: None)  # which is slow
    monkeypatch.setattr(script, "PIECE_BYTES", 40_000)
    host.settings["ca"] = ""
    return host


@pytest.fixture
def both(host, settings):
    """The host's folder, which a source of another site reads as its own too."""
    settings.LOG_FOLDERS = [str(host.folder)]
    return BothWays(host)
