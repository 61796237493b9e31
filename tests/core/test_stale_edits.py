import pytest

from cloudsched.models import Cloud
from crr.models import Resource
from portal.core.errors import Refusal
from portal.core.models import VO, Site
from portal.federations.models import Federation
from tests.cloudsched import examples
from tests.core.browsing import Form

pytestmark = pytest.mark.postgresql


@pytest.fixture
def site_url(site):
    return f"/admin/core/site/{site.pk}/change/"


@pytest.fixture
def resource(site):
    resource = site.resources.create(name="farm")
    for name in ("first", "second", "third"):
        resource.shares.create(name=name)
    return resource


def memory_of_shares():
    return dict(Resource.objects.get().shares.values_list("name", "max_main_memory_gb"))


def test_the_second_operator_is_told_who_changed_what_and_both_edits_last(
    admin_client, bob, site_url
):
    mine = Form(admin_client, site_url)
    Form(bob, site_url).submit({"is_default": "on"})
    page = mine.submit({"description": "Tier 2"})
    assert "Changed by bob" in page.text
    assert page.context["merge"].differences == [("Default", "yes", "")]
    assert Site.objects.values_list("is_default", "description").get() == (True, "")
    assert mine.after(page).submit().status_code == 302
    assert Site.objects.values_list("is_default", "description").get() == (True, "Tier 2")


def test_two_entries_for_one_field_are_shown_side_by_side(admin_client, bob, site_url):
    mine = Form(admin_client, site_url)
    Form(bob, site_url).submit({"description": "Bob's"})
    page = mine.submit({"description": "Mine"})
    assert page.context["merge"].differences == [("Description", "Bob's", "Mine")]
    assert mine.after(page)["description"] == "Mine"


def test_a_page_that_came_back_with_a_fault_is_still_guarded(admin_client, bob, site_url):
    mine = Form(admin_client, site_url)
    again = mine.after(mine.submit({"name": "no name"}))
    Form(bob, site_url).submit({"description": "Bob's"})
    assert "Changed by bob" in again.submit({"name": "SOUND"}).text


def test_a_stale_cloud_form_undoes_no_cap(admin_client, bob):
    examples.store(examples.group("atlas", examples.cloud("east")))
    url = f"/admin/cloudsched/cloud/{Cloud.objects.get().pk}/change/"
    mine = Form(admin_client, url)
    assert Form(bob, url).submit({"cores_ctl": 0, "enabled": None}).status_code == 302
    page = mine.submit({"default_image": "alma9"})
    assert len(page.context["merge"].differences) == 2
    mine.after(page).submit()
    assert Cloud.objects.values_list("cores_ctl", "enabled", "default_image").get() == (
        0,
        False,
        "alma9",
    )


def test_entries_stay_with_their_share_when_another_share_is_deleted(admin_client, bob, resource):
    url = f"/admin/crr/resource/{resource.pk}/change/"
    mine = Form(admin_client, url)
    Form(bob, url).submit({"shares-0-DELETE": "on"})
    page = mine.submit(
        {
            "shares-0-max_main_memory_gb": 1,
            "shares-1-max_main_memory_gb": 2,
            "shares-TOTAL_FORMS": 4,
            "shares-3-name": "fourth",
        }
    )
    assert "Changed by bob" in page.text
    assert page.context["merge"].differences == [("Share first", "deleted", "Memory (GB): 1")]
    assert mine.after(page).submit().status_code == 302
    assert memory_of_shares() == {"second": 2, "third": None, "fourth": None}


def test_a_suggested_value_does_not_hide_a_colleagues(admin_client, bob, resource):
    url = f"/admin/crr/resource/{resource.pk}/change/"
    mine = Form(admin_client, f"{url}?number_logical_cpus=99")
    Form(bob, url).submit({"number_logical_cpus": 50})
    assert mine.submit().context["merge"].differences == [("Logical CPUs", "50", "99")]


def test_a_refusal_while_saving_keeps_the_entries(admin_client, site_url, monkeypatch):
    def refuse(*_, **__):
        raise Refusal("The disk is full.")

    mine = Form(admin_client, site_url)
    monkeypatch.setattr(Site, "save", refuse)
    page = mine.submit({"description": "Tier 2"})
    assert "Nothing was saved. The disk is full." in page.text
    assert mine.after(page)["description"] == "Tier 2"


def test_a_bulk_action_on_a_row_that_has_changed_is_refused(admin_client, bob, resource):
    listing = Form(admin_client, "/admin/crr/resource/")
    Form(bob, f"/admin/crr/resource/{resource.pk}/change/").submit({"shares-0-DELETE": "on"})
    choice = {"action": "withdraw_selected", "_selected_action": resource.pk, "index": 0}
    page = listing.submit(choice, follow=True)
    assert "bob deleted share first of farm." in page.text
    assert not Resource.objects.get().is_draft
    listing.after(page).submit(choice)
    assert Resource.objects.get().is_draft


def test_a_row_that_has_changed_since_the_question_is_not_deleted(
    admin_client, bob, site, site_url
):
    question = Form(admin_client, f"/admin/core/site/{site.pk}/delete/")
    Form(bob, site_url).submit({"description": "Still in use"})
    assert "bob changed site EXAMPLE-SITE (description)." in question.submit().text
    assert Site.objects.exists()


@pytest.mark.parametrize("method", ["patch", "put", "delete"])
def test_the_api_refuses_a_stale_etag(api, site, method):
    url = f"/api/v1/sites/{site.pk}/"
    stale = api.get(url)["ETag"]
    fresh = api.patch(url, {"description": "Tier 2"}, headers={"If-Match": stale})["ETag"]
    assert fresh == api.get(url)["ETag"] != stale
    send = getattr(api, method)
    assert send(url, {"name": "NEW"}, headers={"If-Match": stale}).status_code == 412
    assert Site.objects.get().name == site.name
    assert send(url, {"name": "NEW"}, headers={"If-Match": f"W/{fresh}"}).status_code < 300


def test_a_resources_etag_covers_its_shares(api, resource):
    url = f"/api/v1/crr/resources/{resource.pk}/"
    etag = api.patch(url, {"os": "EL9"})["ETag"]
    assert etag == api.get(url)["ETag"]
    api.delete(f"/api/v1/crr/shares/{resource.shares.first().pk}/")
    assert api.delete(url, headers={"If-Match": etag}).status_code == 412


def test_a_typed_secret_outlasts_a_stale_save_and_is_not_shown(admin_client, bob):
    examples.store(examples.group("atlas", examples.cloud("east")))
    url = f"/admin/cloudsched/cloud/{Cloud.objects.get().pk}/change/"
    mine = Form(admin_client, url)
    Form(bob, url).submit({"password": "bobs-secret"})
    page = mine.submit({"password": "my-secret"})
    assert "Changed by bob" in page.text
    assert "my-secret" not in page.text
    mine.after(page).submit()
    assert Cloud.objects.get().password.reveal() == "my-secret"


def add_a_pledge(owner):
    return owner.pledges.create(vo=VO.objects.create(name="atlas"), year=2026, power=10)


@pytest.mark.parametrize(
    ("doomed", "edit"),
    [
        ("site", lambda site, federation: site.resources.create(name="new-farm")),
        ("site", lambda site, federation: site.resources.get().shares.create(name="new")),
        ("site", lambda site, federation: add_a_pledge(site)),
        ("federation", lambda site, federation: add_a_pledge(federation)),
        ("federation", lambda site, federation: federation.memberships.create(site=site)),
    ],
)
def test_a_deletion_takes_nothing_along_that_its_page_did_not_show(
    resource, admin_client, doomed, edit
):
    rows = {"site": resource.site, "federation": Federation.objects.create(name="XX-T2")}
    row = rows[doomed]
    pages = f"/admin/{row._meta.app_label}/{doomed}/"
    single = Form(admin_client, f"{pages}{row.pk}/delete/")
    choice = {"action": "delete_selected", "_selected_action": row.pk}
    several = Form(admin_client, pages, admin_client.post(pages, choice))
    added = edit(**rows)
    assert "has changed since" in several.submit(follow=True).text
    again = single.after(single.submit())
    assert "has changed since" in again.response.text
    added.refresh_from_db()
    again.submit()
    assert not type(row).objects.exists()


def test_an_edit_of_another_site_does_not_hold_up_a_deletion(site, admin_client):
    form = Form(admin_client, f"/admin/core/site/{site.pk}/delete/")
    Site.objects.create(name="OTHER").resources.create(name="farm")
    form.submit()
    assert Site.objects.get().name == "OTHER"
