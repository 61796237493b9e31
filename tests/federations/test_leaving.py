"""A site that leaves or has yet to join, and a federation or a site that is renamed."""

from datetime import date

import pytest

from crr.services.publishing import publish
from portal.core.models import Change, Site, TaskRun
from portal.federations.models import CollectedCrr, CollectedSite, CollectedWork, Federation
from portal.federations.services.collecting import collect
from portal.federations.services.report import pledge_report
from portal.federations.tasks import collect_all, collect_site
from tests.core.browsing import Form
from tests.federations.helpers import found, pledge, worked
from tests.federations.remote import usage


@pytest.fixture
def far(federation, remote):
    site = remote.join(federation)
    collect(CollectedSite.objects.all())
    return site


@pytest.fixture
def form(federation, admin_client):
    return Form(admin_client, f"/admin/federations/federation/{federation.pk}/change/")


def delivered(federation):
    return sum(vo.total.delivered_hours for vo in pledge_report(federation, 2026).vos)


def test_a_site_that_has_left_keeps_its_past_work_in_the_reports(
    october, federation, site, form, admin_client
):
    pledge(federation, 100)
    for month, hours in {"2026-04": 1, "2026-05": 10, "2026-06": 100, "2026-07": 1000}.items():
        worked(site, month, hours)
    form.submit({"memberships-0-joined": "2026-05", "memberships-0-left": "2026-06"})
    assert delivered(federation) == 110
    page = admin_client.get("/admin/federations/pledge/report/").text
    assert "EXAMPLE-SITE (from May 2026) (until June 2026)" in page
    assert pledge_report(federation, 2027).sites == []
    history = Change.about(Federation.objects.all())
    assert set(history.first().changes) == {"joined", "left"}


def test_a_site_cannot_leave_before_it_joins(form):
    reply = form.submit({"memberships-0-joined": "2026-05", "memberships-0-left": "2026-04"})
    assert "cannot leave before it has joined" in reply.text


def test_a_site_with_past_work_is_removed_only_once_it_has_left(
    october, federation, site, far, form, api
):
    worked(site, "2026-05", 10)
    url = f"/api/v1/federation-memberships/{federation.memberships.get().pk}/"
    file = "federations: [{name: XX-T2, sites: [], collected_sites: []}]"
    replies = [
        form.submit({"memberships-0-DELETE": "on"}),
        api.delete(url),
        api.delete(f"/api/v1/collected-sites/{far.pk}/"),
        api.post("/api/v1/configuration/?prune=true", file, content_type="application/yaml"),
    ]
    assert ["Give the month in which it left" in reply.text for reply in replies] == [True] * 4
    assert delivered(federation) == 36_010
    api.patch(url, {"left": "2026-09"})
    assert api.delete(url).status_code == 204
    federation.delete()
    assert not CollectedSite.objects.exists()


@pytest.mark.parametrize(
    ("months", "is_in"),
    [
        ({"joined": date(2026, 10, 1), "left": date(2026, 10, 1)}, True),
        ({"joined": date(2026, 11, 1)}, False),
        ({"left": date(2026, 9, 1)}, False),
    ],
)
def test_the_merged_crr_has_only_present_members(
    october, federation, site, far, client, months, is_in
):
    site.resources.create(name="own")
    publish(site)
    assert len(client.get("/federations/XX-T2.json").json()["computingresources"]) == 2
    federation.memberships.update(**months)
    federation.collected_sites.update(**months)
    assert len(client.get("/federations/XX-T2.json").json()["computingresources"]) == 2 * is_in


def test_a_site_is_collected_for_a_month_after_it_has_left(october, far, remote, federation):
    remote.crr = remote.usage = b"gone"
    CollectedSite.objects.update(left=date(2026, 9, 1))
    assert (
        len(collect(CollectedSite.objects.all()).faults) == len(found("collected_usage")) + 1 == 2
    )
    CollectedSite.objects.update(left=date(2026, 8, 1))
    assert collect(CollectedSite.objects.all()).faults == found("collected_usage") == []
    assert "known up to" not in str(pledge_report(federation, 2026).warnings)


def test_a_renamed_federation_redirects_while_it_is_public(federation, form, client):
    form.submit({"name": "YY-T2"})
    moved = client.get("/federations/xx-t2.json?version=1.5")
    assert (moved.status_code, moved["Location"]) == (302, "/federations/YY-T2.json?version=1.5")
    Federation.objects.update(is_public=False)
    assert client.get("/federations/XX-T2.json").status_code == 404


@pytest.mark.parametrize("work", [[], usage(delivered_hours=0)["work"]])
def test_an_answer_with_no_work_at_all_leaves_the_last_good_data(far, remote, work):
    remote.usage = usage() | {"work": work}
    collect(CollectedSite.objects.all())
    assert CollectedWork.objects.get().delivered_hours == 36_000
    assert "no work at all" in found("collected_usage")[0].evidence


def test_a_renamed_site_loses_the_data_of_its_old_name(far, api):
    url = f"/api/v1/collected-sites/{far.pk}/"
    assert api.patch(url, {"name": "Far"}).json()["crr"]["capacity_hs06"] == 1200
    assert api.patch(url, {"name": "NEAR"}).json()["crr"] is None
    assert CollectedSite.objects.get().name == "NEAR"
    assert CollectedWork.objects.count() == CollectedCrr.objects.count() == 0


def test_a_collection_that_gets_nothing_fails_with_its_reasons(
    far, remote, run_tasks, admin_client
):
    remote.crr = remote.usage = lambda handler: handler.begin(503)
    collect_site.request(far)
    collect_all.request()
    for run in run_tasks()[-2:]:
        assert (run.status, run.result.count("status 503")) == (TaskRun.Status.FAILED, 2)
    page = admin_client.get(f"/admin/federations/collectedsite/{far.pk}/change/").text
    assert "status 503. Its usage was" in page


def test_a_rows_link_leads_to_all_of_its_findings(october, federation, site, admin_client):
    for each in (site, Site.objects.create(name="EXAMPLE-SITE-2")):
        each.resources.create(name="farm", capacity_hs06=1)
        worked(each, "2026-10", 10**6)
    page = admin_client.get(f"/admin/federations/federation/{federation.pk}/overview/")
    link = f"/admin/console/finding/?site={site.pk}&state=open"
    assert link.replace("&", "&amp;") in page.text
    listed = admin_client.get(link).context["cl"].result_list
    assert [finding.message for finding in listed] == page.context["rows"][0].findings
    assert {"vo_unassigned", "capacity_exceeded"} <= {finding.rule for finding in listed}


def test_the_search_finds_a_federation_and_its_collected_sites(far, admin_client):
    for term, title in {"xx-t": "Federations", "far": "Collected sites"}.items():
        results = admin_client.get("/admin/search/", {"q": term}).context["results"]
        assert [hits.title for hits in results] == [title]
