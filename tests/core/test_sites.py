from pathlib import Path

from portal.core.models import Site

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
