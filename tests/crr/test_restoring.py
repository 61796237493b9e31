import re

import pytest

from crr.models import AccessPoint, Resource, Revision, Share
from crr.services.importing import restore_revision
from tests.core.browsing import Form
from tests.crr.files import file_of

FARM = {
    "assigned_vos": ["atlas"],
    "shares": {"long": {"assigned_vos": ["atlas"]}},
    "accesspoints": {
        name: {"endpoint_urls": [f"https://{name}"], "flavour": "ARC-CE", "shares": ["long"]}
        for name in ("ce1", "ce2")
    },
}


@pytest.fixture
def first(load):
    load(file_of(farm=FARM, other={}))
    return Revision.objects.get()


def url_of(revision, page):
    return f"/admin/crr/revision/{revision.pk}/{page}/"


@pytest.mark.parametrize("edited", ["farm", "other"])
def test_only_what_the_preview_lists_changes(first, admin_client, edited):
    parts = list(Share.objects.values()), list(AccessPoint.objects.values())
    Resource.objects.get(name=edited).store(os="EL10")
    preview = Form(admin_client, url_of(first, "restore"))
    preview.submit()
    assert (list(Share.objects.values()), list(AccessPoint.objects.values())) == parts
    assert Resource.objects.get(name=edited).os == ""
    assert re.findall(r"resource \w+, [\w ]+", preview.response.text) == [f"resource {edited}, os"]


def test_an_access_point_that_no_document_names_is_listed_when_it_goes(first):
    AccessPoint.objects.get(name="ce2").store(endpoint_urls=["https://moved"])
    (site,) = restore_revision(first, dry_run=True).sites
    assert 'removed resource farm, access point ce2: ["https://moved"]' in map(str, site.changes)


def test_a_draft_is_overwritten_only_as_it_was_when_the_preview_warned_of_it(first, admin_client):
    Resource.objects.get(name="farm").store(is_draft=True, os="Reworked")
    preview = Form(admin_client, url_of(first, "restore"))
    assert "replaces the draft of that name" in preview.response.text
    Resource.objects.get(name="farm").store(os="Reworked again")
    assert "changed since the preview" in preview.submit().text
    assert Resource.objects.get(name="farm").os == "Reworked again"


def test_the_api_previews_a_restore(first, api):
    Resource.objects.get(name="farm").store(is_draft=True)
    reply = api.post(f"/api/v1/crr/revisions/{first.pk}/restore/?dry_run=true").json()
    assert reply["warnings"] == ['resource "farm" replaces the draft of that name']
    assert Resource.objects.get(name="farm").is_draft


def test_any_two_revisions_are_compared(first, load, admin_client, api):
    for os in ("EL9", "EL10"):
        load(file_of(other={"os": os}))
    third = Revision.objects.first()
    page = admin_client.get(url_of(third, "compare"), {"since": 1})
    assert list(map(str, page.context["changes"])) == ['added resource other, os: "EL10"']
    assert "has no revision 9" in admin_client.get(url_of(third, "compare"), {"since": 9}).text
    (change,) = api.get(f"/api/v1/crr/revisions/{first.pk}/compare/?since=3").json()["changes"]
    assert (change["action"], change["before"]) == ("removed", '"EL10"')


def test_a_revisions_author_does_not_read_as_having_a_role(first, admin_client):
    Revision.objects.update(authors="bob (admin), eve (api)")
    assert (
        "bob on a web page, eve through the API" in admin_client.get(url_of(first, "change")).text
    )
