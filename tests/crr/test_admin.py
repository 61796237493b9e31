import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from crr.models import Resource, Revision
from portal.core.models import Change, Site
from tests.core.browsing import Form
from tests.crr.files import CLEAN, CONDOR, GPU, file_of

LIST = "/admin/crr/resource/"
IMPORT = f"{LIST}import/"


class Page:
    """A resource's page, sent back as a browser would send it."""

    def __init__(self, client, url):
        self.client, self.url = client, url
        context = client.get(url).context
        forms = [context["adminform"].form]
        for inline in context["inline_admin_formsets"]:
            forms += [inline.formset.management_form, *inline.formset.forms]
        self.values = {
            field.html_name: str(field.value()).replace("\n", "\r\n")
            for form in forms
            for field in form
            if field.value() is not None and field.value() is not False
        } | {"_stamp": str(context["stamp"])}

    def save(self, changes=()):
        """Returns the faults that the page shows."""
        response = self.client.post(self.url, self.values | dict(changes))
        return "" if response.status_code == 302 else str(response.context["errors"])


@pytest.fixture
def open_page(admin_client, resource):
    return lambda query="": Page(admin_client, f"{LIST}{resource.pk}/change/{query}")


def test_saving_an_untouched_page_changes_nothing(resource, open_page):
    resource.store(comment="two\nlines", own_keys={"gpu": {"count": 4}})
    page, logged = open_page(), Change.objects.count()
    assert (page.values["memory_gb"], page.values["assigned_vos"]) == ("2", "atlas, dune, lhcb")
    assert page.save() == ""
    assert Change.objects.count() == logged


def test_a_resource_is_made_with_a_share_and_an_access_point_limited_to_it(
    admin_client, site, downloaded
):
    entries = {
        "site": site.pk,
        "name": "farm",
        "assigned_vos": "atlas cms",
        "shares-TOTAL_FORMS": 2,
        "shares-0-name": "long",
        "shares-1-name": "short",
        "access_points-TOTAL_FORMS": 1,
        "access_points-0-name": "ce",
        "access_points-0-endpoint_urls": "https://a\r\n\r\nhttps://b",
        "access_points-0-shares": "short",
    }
    assert Page(admin_client, f"{LIST}add/").save(entries) == ""
    farm = downloaded()["farm"]
    assert (farm["assigned_vos"], list(farm["shares"])) == (["atlas", "cms"], ["long", "short"])
    assert farm["accesspoints"] == {
        "ce": {"endpoint_urls": ["https://a", "https://b"], "shares": ["short"]}
    }


@pytest.mark.parametrize("first_edit", [{"shares-0-type": "pool"}, {"shares-0-DELETE": "on"}])
def test_the_second_of_two_operators_is_told_and_keeps_their_entries(
    first_edit, open_page, admin_client, client, make_user, downloaded
):
    second = open_page()
    client.force_login(make_user("CRR editor"))
    first = Page(client, second.url)
    assert first.save(first_edit) == ""
    after_first = downloaded()
    page = admin_client.post(second.url, second.values | {"os": "Second OS"}).text
    assert "Someone else changed this resource" in page
    assert 'value="Second OS"' in page
    assert downloaded() == after_first


def test_a_renamed_share_is_renamed_in_access_points(open_page, downloaded):
    assert open_page().save({"shares-1-name": "brief"}) == ""
    assert downloaded()[CONDOR]["accesspoints"]["HTC24"]["shares"] == ["brief"]


def test_an_access_points_only_share_goes_only_with_the_access_point(open_page, downloaded):
    assert "would reach them all" in open_page().save({"shares-1-DELETE": "on"})
    assert open_page().save({"shares-1-DELETE": "on", "access_points-1-DELETE": "on"}) == ""
    assert list(downloaded()[CONDOR]["accesspoints"]) == ["ARC6"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"memory_gb": "-1"}, "is negative"),
        ({"name": GPU}, "already exists"),
        ({"own_keys": "[1]"}, "is not an object"),
        ({"own_keys": '{"a": NaN}'}, "not a number that JSON can hold"),
        ({"own_keys": "[" * 5000}, "nested more than"),
        ({"shares-0-name": "short", "shares-1-name": "long"}, "Another row has this name"),
        ({"shares-0-name": "new", "shares-1-name": "new"}, "duplicate"),
        ({"shares-1-name": ""}, "required"),
        ({"access_points-1-shares": "shrot"}, "not a share of this resource"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_rules_of_an_import_hold(open_page, changes, cause):
    assert cause in open_page().save(changes)


def test_a_link_fills_in_a_fix_that_one_save_publishes(open_page, downloaded):
    page = open_page(
        "?add_share=express&add_share=long&add_vo=alice&add_vo=ATLAS&number_logical_cpus=99"
        "&add_access_point=condor://ce09.example.org:9619"
    )
    assert page.save() == ""
    resource = downloaded()[CONDOR]
    assert list(resource["shares"]) == ["long", "short", "express"]
    assert resource["assigned_vos"] == ["atlas", "dune", "lhcb", "alice"]
    assert resource["number_logical_cpus"] == 99
    assert resource["accesspoints"]["ce09.example.org"] == {
        "endpoint_urls": ["condor://ce09.example.org:9619"]
    }


@pytest.mark.parametrize(
    ("action", "published", "stored"),
    [
        ("withdraw_selected", [GPU], 2),
        ("delete_selected", [GPU], 1),
        ("clone_selected", [CONDOR, GPU], 3),
    ],
)
def test_bulk_actions_reach_the_download(
    action, published, stored, admin_client, resource, downloaded
):
    admin_client.post(LIST, {"action": action, "_selected_action": resource.pk, "post": "yes"})
    assert (list(downloaded()), Resource.objects.count()) == (published, stored)


def upload(client, data, **options):
    return client.post(IMPORT, {"file": SimpleUploadedFile("site.json", data), **options})


def test_an_upload_is_previewed_and_stored_only_when_confirmed(admin_client, downloaded):
    preview = upload(admin_client, CLEAN.decode().encode("utf-16"))
    assert f"resource {GPU}" in preview.text
    assert not Site.objects.exists()
    admin_client.post(IMPORT, {"previewed": preview.context["previewed"]})
    assert list(downloaded()) == [CONDOR, GPU]


def test_an_edit_made_since_the_preview_is_shown_before_it_is_overwritten(admin_client, resource):
    preview = upload(admin_client, CLEAN.replace(b"2048", b"4096"))
    resource.store(os="Edited meanwhile")
    again = admin_client.post(IMPORT, {"previewed": preview.context["previewed"]})
    assert "changed since the preview" in again.text
    assert "Edited meanwhile" in again.text
    assert Resource.objects.get(pk=resource.pk).number_logical_cpus == 2048


def test_a_bad_upload_shows_every_fault(admin_client):
    page = upload(admin_client, file_of(a={"status": "live"}, b={"memory_GB": -1}))
    assert len(page.context["form"].non_field_errors()) == 2


def test_a_revision_is_shown_previewed_and_restored(admin_client, resource, downloaded):
    resource.store(os="EL10")
    downloaded()
    latest, first = (f"/admin/crr/revision/{revision.pk}/" for revision in Revision.objects.all())
    assert "AlmaLinux9.4" in admin_client.get(f"{latest}change/").text
    assert "EL10" in admin_client.get(f"{first}restore/").text
    assert downloaded()[CONDOR]["os"] == "EL10"
    previewed = admin_client.post(f"{first}restore/").context["previewed"]
    assert downloaded()[CONDOR]["os"] == "EL10"
    admin_client.post(f"{first}restore/", {"previewed": previewed})
    assert downloaded()[CONDOR]["os"] == "AlmaLinux9.4"


def test_a_restore_is_shown_again_if_a_resource_was_edited_since(
    admin_client, resource, downloaded
):
    resource.store(os="EL10")
    downloaded()
    url = f"/admin/crr/revision/{Revision.objects.last().pk}/restore/"
    preview = Form(admin_client, url)
    Resource.objects.get(name=GPU).store(os="Edited meanwhile")
    again = preview.submit()
    assert "changed since the preview" in again.text
    assert "Edited meanwhile" in again.text
    assert downloaded()[GPU]["os"] == "Edited meanwhile"
    preview.after(again).submit()
    assert downloaded()[CONDOR]["os"] == "AlmaLinux9.4"


def test_a_damaged_preview_stores_nothing(admin_client):
    previewed = upload(admin_client, CLEAN).context["previewed"]
    assert "no longer valid" in admin_client.post(IMPORT, {"previewed": previewed[:-9]}).text
    assert not Site.objects.exists()


@pytest.mark.parametrize(
    ("name", "typed"), [("number_logical_cpus", "2400-"), ("memory_gb", "2,5")]
)
def test_a_mistyped_number_reaches_the_portal_and_is_refused(admin_client, open_page, name, typed):
    page = open_page()
    assert f'<input type="text" name="{name}"' in admin_client.get(page.url).text
    assert "Enter a" in page.save({name: typed})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("https://a/x,https://b/y", ["https://a/x", "https://b/y"]),
        ("a:9619;b:9619", ["a:9619", "b:9619"]),
        ("ldap://a/o=grid,dc=org", ["ldap://a/o=grid,dc=org"]),
    ],
)
def test_urls_that_a_comma_joins_are_parted(resource, open_page, typed, meant):
    assert open_page().save({"access_points-0-endpoint_urls": typed}) == ""
    assert resource.access_points.first().endpoint_urls == meant


def test_a_resources_history_has_its_shares_by_name(admin_client, resource, open_page):
    open_page().save({"shares-0-DELETE": "on", "shares-1-type": "pool"})
    page = admin_client.get(f"{LIST}{resource.pk}/history/", follow=True)
    listed = [str(change) for change in page.context["cl"].result_list]
    assert {f"Delete long of {CONDOR}", f"Update short of {CONDOR}"} <= set(listed)
    assert GPU not in str(listed)


def test_a_search_finds_a_flavour_and_leads_to_the_resources_page(admin_client, resource):
    results = admin_client.get("/admin/search/", {"q": "ARC-CE"}).context["results"]
    (points,) = (hits for hits in results if hits.title == "Access points")
    assert f"{LIST}{resource.pk}/change/#access_points-group" in [hit.url for hit in points.links]
