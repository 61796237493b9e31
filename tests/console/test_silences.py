import pytest

from portal.console.models import Finding, SourceLink
from portal.console.services.findings import refresh_findings

pytestmark = pytest.mark.postgresql


@pytest.fixture
def silenced(farm, run_jobs):
    """An undeclared VO, an idle share and a wrong benchmark, all silenced."""
    farm.shares.create(name="idle")
    farm.store(capacity_hs06=5000)
    run_jobs(vo="cms")
    refresh_findings()
    assert Finding.objects.update(silence_reason="Known") == 3


def states():
    refresh_findings()
    return sorted(Finding.objects.values_list("is_open", "silence_reason"))


def test_a_silence_outlasts_a_link_and_a_renaming(silenced, farm, source):
    SourceLink.objects.create(source=source, resource=farm)
    assert states() == [(True, "Known")] * 3
    farm.store(name="renamed")
    assert states() == [(True, "Known")] * 3


def test_a_silence_does_not_spread_to_another_subject(silenced, farm, run_jobs):
    farm.store(assigned_vos=["cms"])
    run_jobs(vo="lhcb")
    refresh_findings()
    assert [finding.subject for finding in Finding.objects.needing_attention()] == ["lhcb"]
