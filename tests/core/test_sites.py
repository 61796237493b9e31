from pathlib import Path

import pytest

from portal.core.models import Site
from tests.core.browsing import Form

LOGS = [Path("/logs")]


def test_a_limited_user_cannot_move_their_sites_log_folder(site, api_as, make_user):
    api, url = api_as(make_user("accountant", only=[site])), f"/api/v1/sites/{site.pk}/"
    assert api.patch(url, {"name": "THEIRS"}).status_code == 200
    assert "cannot change the log folder" in api.patch(url, {"log_folder": "THEIRS"}).text
    assert Site.objects.get().own_folders(LOGS) == [Path("/logs/EXAMPLE-SITE")]


def test_an_administrator_chooses_one_folder(site, api):
    url = f"/api/v1/sites/{site.pk}/"
    assert api.patch(url, {"log_folder": "../keys"}).status_code == 400
    assert api.patch(url, {"log_folder": "farm"}).status_code == 200
    assert Site.objects.get().own_folders(LOGS) == [Path("/logs/farm")]


def test_a_new_site_does_not_inherit_the_folder_of_a_renamed_one(site):
    site.name = "RENAMED"
    site.save()
    assert Site.objects.create(name="EXAMPLE-SITE").own_folders(LOGS) == []


@pytest.mark.parametrize("is_default", [False, True])
def test_a_limited_user_cannot_change_the_default(db, make_user, api_as, client, is_default):
    Site.objects.create(name="FIRST")
    own = Site.objects.create(name="OWN", is_default=is_default)
    user = make_user("administrator", only=[own])
    api, other_value = api_as(user), not is_default
    file = f"sites: [{{name: OWN, is_default: {other_value}}}]"
    replies = [
        api.patch(f"/api/v1/sites/{own.pk}/", {"is_default": other_value}),
        api.post("/api/v1/configuration/", file, content_type="application/yaml"),
    ]
    assert all("cannot change which site is the default" in reply.text for reply in replies)
    client.force_login(user)
    form = Form(client, f"/admin/core/site/{own.pk}/change/")
    form.submit({"is_default": "on" if other_value else None, "description": "Saved"})
    own.refresh_from_db()
    assert (own.is_default, own.description) == (is_default, "Saved")


def test_the_list_of_sites_shows_which_one_the_short_address_serves(site, admin_client):
    Site.objects.create(name="AN-EARLIER-NAME")
    rows = admin_client.get("/admin/core/site/").context["cl"].result_list
    assert [row for row in rows if row.is_served_as_default] == [site]
