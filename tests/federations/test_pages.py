"""The coordinator's page and the merged CRR."""

from datetime import date

import jsonschema
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from crr.services.publishing import publish
from portal.core.models import Site
from portal.federations.domain.usage_replies import read_usage
from portal.federations.models import CollectedSite
from portal.federations.services.answers import USAGE_ROUTE
from portal.federations.services.collecting import collect
from tests.federations.helpers import pledge, worked
from tests.federations.remote import TOKEN, crr, usage

pytestmark = pytest.mark.postgresql

MERGED = "/federations/XX-T2.json"


def overview(federation):
    return reverse("admin:federations_federation_overview", args=[federation.pk])


def test_each_site_is_held_to_its_own_pledge_since_it_joined(
    site, federation, remote, api, october
):
    pledge(federation, 1000)
    pledge(site, 100, first_month=1)
    site.resources.create(name="ours", number_logical_cpus=10, capacity_hs06=150)
    federation.memberships.update(joined=date(2026, 10, 1))
    worked(site, "2026-09", 99_999)
    worked(site, "2026-10", 12_000)
    remote.usage = usage(month="2026-10", delivered_hours=24_000)
    remote.join(federation, joined=date(2026, 10, 1))
    collect(CollectedSite.objects.all())

    ours, far = api.get(f"/api/v1/federations/{federation.pk}/overview/").json()
    assert (ours["capacity_hs06"], ours["last_job_on"]) == (150, "2026-10-05")
    assert any("under 90% of its pledge" in finding for finding in ours["findings"])
    assert (far["resources"], far["logical_cpus"], far["findings"]) == (["farm"], 100, [])
    percents = [
        (share["percent_of_own_pledge"], share["percent_of_federation_pledge"])
        for share in (*ours["shares"], *far["shares"])
    ]
    assert percents == [(50, 5), (None, 10)]


def test_the_queries_do_not_grow_with_the_sites(federation, remote, admin_client, october):
    pledge(federation, 100)
    pages = [overview(federation), reverse("admin:federations_pledge_report"), "/admin/"]

    def count_with_another(name):
        site = Site.objects.create(name=name)
        site.resources.create(name="farm")
        federation.sites.add(site)
        pledge(site, 10)
        worked(site, "2026-04", 5)
        remote.crr, remote.usage = crr(f"FAR-{name}"), usage(f"FAR-{name}")
        collect(CollectedSite.objects.filter(pk=remote.join(federation, f"FAR-{name}").pk))
        admin_client.get("/admin/")  # stores the new findings
        with CaptureQueriesContext(connection) as queries:
            assert [admin_client.get(page).status_code for page in pages] == [200] * 3
        return len(queries)

    assert count_with_another("A") >= count_with_another("B")


@pytest.mark.parametrize(("has_all", "status"), [(True, 200), (False, 404)])
def test_a_limited_user_needs_all_its_own_sites(
    site, federation, make_user, client, api_as, has_all, status
):
    federation.sites.add(other := Site.objects.create(name="OTHER"))
    pledge(federation, 100)
    user = make_user("accountant", only=[site, other] if has_all else [site])
    api = api_as(user)
    client.force_login(user)
    assert client.get(overview(federation)).status_code == status
    assert api.get("/api/v1/pledges/report/", {"federation": federation.pk}).status_code == status
    assert api.get("/api/v1/pledges/delivery/", {"site": "OTHER"}).status_code == status
    assert api.get("/api/v1/federation-pledges/").json()["count"] == has_all
    report = client.get(
        reverse("admin:federations_pledge_report"), {"owner": f"federation-{federation.pk}"}
    )
    assert ("XX-T2" in report.text) == has_all
    assert api.delete(f"/api/v1/federations/{federation.pk}/").status_code == 403


@pytest.mark.parametrize("version", ["1.2", "1.5"])
def test_the_merged_crr_has_every_members_resources(site, federation, remote, client, version):
    site.resources.create(name="farm", capacity_hs06=150)
    Site.objects.create(name="OUTSIDE").resources.create(name="outside")
    remote.crr = crr(publication_time=1_700_000_000)
    remote.crr["computingresources"] |= crr("EXAMPLE-SITE", "claimed")["computingresources"]
    remote.join(federation)
    collect(CollectedSite.objects.all())

    document = client.get(MERGED, {"version": version}).json()
    jsonschema.validate(document, client.get("/crr/schema.json", {"version": version}).json())
    resources = document["computingresources"]
    assert {name: each["site"] for name, each in resources.items()} == {
        "farm": "EXAMPLE-SITE",
        "FAR:farm": "FAR",
    }
    assert resources["FAR:farm"]["publication_time"] == 1_700_000_000


def test_the_merged_crr_follows_its_members_and_is_public_only_if_marked(site, federation, client):
    unchanged = {"If-None-Match": client.get(MERGED)["ETag"]}
    assert client.get(MERGED, headers=unchanged).status_code == 304
    site.resources.create(name="new")
    publish(site)
    assert "new" in client.get(MERGED, headers=unchanged).json()["computingresources"]
    federation.is_public = False
    federation.save()
    assert client.get(MERGED).status_code == 404


def test_a_sites_usage_is_given_again_only_if_it_has_changed(site, api):
    route = f"{USAGE_ROUTE}?site=example-site"
    unchanged = {"If-None-Match": api.get(route)["ETag"]}
    assert api.get(route, headers=unchanged).status_code == 304
    worked(site, "2026-04", 5)
    (row,) = read_usage(api.get(route, headers=unchanged).content, site.name).work
    assert (row.month, row.delivered_hours) == (date(2026, 4, 1), 5)


def test_a_federation_is_set_up_and_removed_in_the_admin(site, remote, admin_client, run_tasks):
    member = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 0, "0-site": site.pk, "0-joined": "2026-10-15"}
    form = {"name": "T2"} | {f"memberships-{name}": value for name, value in member.items()}
    admin_client.post(reverse("admin:federations_federation_add"), form)
    membership = site.memberships.get()
    assert membership.joined == date(2026, 10, 1)

    federation, add = membership.federation, reverse("admin:federations_collectedsite_add")
    form = {"federation": federation.pk, "name": "FAR", "crr_url": f"{remote.url}/crr"}
    form["portal_url"] = remote.url
    assert "only to a token" in admin_client.post(add, form).text
    assert (
        "has never been collected"
        in admin_client.post(add, form | {"token": TOKEN}, follow=True).text
    )
    run_tasks()
    assert "1,200 HS06" in admin_client.get(overview(federation)).text

    delete = reverse("admin:federations_federation_delete", args=[federation.pk])
    admin_client.post(delete, {"post": "yes"})
    assert (CollectedSite.objects.exists(), Site.objects.get()) == (False, site)
