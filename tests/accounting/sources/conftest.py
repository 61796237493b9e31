import pytest

from accounting.sources.shipper import script


@pytest.fixture
def settled(monkeypatch):
    """Files count as settled from the moment that they are written."""
    monkeypatch.setattr(script, "SETTLING_SECONDS", -1)
