"""What publishing does after a restore. The system tests restore a real backup."""

import pytest
from django.core.management import CommandError

from accounting.apel.overview import overviews
from accounting.apel.publishing import publish_site
from accounting.tasks.publishing import publish
from portal.console.services.findings import find
from portal.core.backup.signals import restored
from portal.core.models import Site
from tests.accounting.ingest.helpers import one_job
from tests.accounting.publishing.helpers import load, outbox_texts, run

pytestmark = pytest.mark.postgresql

RESUME = "/api/v1/accounting/months/resume/"


def paused():
    return [finding for finding in find() if finding.rule == "publishing_paused"]


@pytest.fixture(autouse=True)
def _restored(site, apel):
    Site.objects.create(name="NO-ACCOUNTING")
    load(one_job())
    publish_site(site)
    apel.take_outbox()
    restored.send(None, made_at="2025-11-01 03:00:00 UTC")


def test_scheduled_publishing_waits_with_a_finding_that_says_what_to_repeat(site, run_tasks):
    load(one_job(id=2))
    publish.request(site)
    assert "restored from a backup of 2025-11-01" in run_tasks()[-1].result
    assert outbox_texts() == []
    [finding] = paused()
    assert (finding.severity, finding.subject) == ("serious", site.name)
    assert "benchmarks" in finding.way_out
    assert "paused" in overviews([site])[site].problem


@pytest.mark.parametrize("way", ["command", "api", "admin"])
def test_resuming_sends_the_summaries_again(site, way, api, admin_client, run_tasks):
    if way == "command":
        run("accounting_publish", "--resume")
    elif way == "api":
        assert api.post(RESUME, {"site": site.pk}).status_code == 202
    else:
        url = paused()[0].fix_url
        assert admin_client.post(url, {"site": site.pk}).status_code == 200
        admin_client.post(url, {"site": site.pk, "is_repeated": "on"})
    run_tasks()
    assert (paused(), len(outbox_texts())) == ([], 2)
    with pytest.raises(CommandError, match="not paused"):
        run("accounting_publish", "--resume")


def test_only_the_sites_own_accountant_resumes(site, api_as, make_user):
    for user, status in (make_user("viewer"), 403), (make_user("accountant", only=[]), 400):
        assert api_as(user).post(RESUME, {"site": site.pk}).status_code == status
    assert paused()
