from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from rest_framework.test import APIClient

from crr.models import Publication, Resource, Revision
from portal.core.models import Site, User
from tests.crr.files import CLEAN, CONDOR, GPU

pytestmark = pytest.mark.postgresql

API = "/api/v1/crr"


@pytest.fixture
def url(resource):
    return f"{API}/resources/{resource.pk}/"


def share_url(resource, name):
    return f"{API}/shares/{resource.shares.get(name=name).pk}/"


def test_a_resource_is_made_with_its_parts_in_one_request(api, site, downloaded):
    body = {
        "site": site.pk,
        "name": "farm",
        "memory_gb": 2.0,
        "assigned_vos": ["atlas", "ATLAS"],
        "shares": [{"name": "b"}, {"name": "a", "own_keys": {"priority": 0}}],
        "access_points": [{"name": "ce", "endpoint_urls": ["https://ce"], "shares": ["a"]}],
    }
    assert api.post(f"{API}/resources/", body).status_code == 201
    farm = downloaded()["farm"]
    assert (repr(farm["memory_GB"]), farm["assigned_vos"]) == ("2", ["atlas"])
    assert list(farm["shares"].items()) == [("b", {}), ("a", {"priority": 0})]
    assert farm["accesspoints"]["ce"]["shares"] == ["a"]


def test_what_was_read_can_be_put_back_once(api, url, downloaded):
    body = api.get(url).json()
    body["shares"][0]["max_walltime_minutes"] = 60
    saved = api.put(url, body)
    assert saved.json() == api.get(url).json()
    assert downloaded()[CONDOR]["shares"]["long"]["max_walltime_minutes"] == 60
    assert api.put(url, body).status_code == 409


def test_an_edit_to_a_share_and_one_to_its_resource_do_not_hide_each_other(api, resource, url):
    share, version = share_url(resource, "long"), resource.version
    saved = api.patch(share, {"type": "pool", "resource_version": version}).json()
    assert api.patch(url, {"os": "EL10", "version": version}).status_code == 409
    assert api.patch(url, {"os": "EL10", "version": saved["resource_version"]}).status_code == 200
    assert api.put(share, saved).status_code == 409


def test_a_request_that_replaces_values_must_say_which_version_it_read(api, url):
    body = api.get(url).json()
    del body["version"]
    for response in (api.put(url, body), api.patch(url, {"shares": []})):
        assert response.json()["errors"] == {"version": ["Send the version that you read."]}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"memory_gb": -1}, "-1.0 is negative"),
        ({"memory_gb": "nan"}, "number"),
        ({"number_logical_cpus": -1}, "-1 is negative"),
        ({"status": "live"}, "live"),
        ({"name": GPU}, "unique"),
        ({"own_keys": {"Memory_GB": 1}}, "belongs to the format"),
        ({"own_keys": {"late": {"type": "queue"}}}, "out of place"),
        ({"shares": [{"name": "short"}, {"name": "short"}]}, "given twice"),
        ({"shares": [{"type": "queue"}]}, "name cannot be empty"),
        ({"shares": [{"name": "long"}]}, "would reach them all"),
        ({"access_points": [{"name": "ce", "shares": ["shrot"]}]}, "not a share of this resource"),
    ],
)
def test_the_rules_of_an_import_hold_and_a_refusal_stores_nothing(api, url, body, cause):
    before = api.get(url).json()
    response = api.patch(url, body | {"version": before["version"], "os": "EL10"})
    assert response.status_code == 400
    assert cause in response.text
    assert api.get(url).json() == before


def test_access_points_follow_a_renamed_share_and_are_never_widened(api, resource, downloaded):
    short = share_url(resource, "short")
    assert api.patch(short, {"name": "brief"}).status_code == 200
    assert downloaded()[CONDOR]["accesspoints"]["HTC24"]["shares"] == ["brief"]
    assert api.delete(short).status_code == 400
    point = f"{API}/access-points/{resource.access_points.get(name='HTC24').pk}/"
    assert api.patch(point, {"shares": ["brief", "absent"]}).status_code == 400
    assert api.patch(point, {"shares": ["brief", "long"]}).status_code == 200
    assert api.delete(short).status_code == 204
    assert api.get(point).json()["shares"] == ["long"]


def test_a_new_share_comes_last_and_stays_with_its_resource(api, resource, downloaded):
    share = api.post(f"{API}/shares/", {"resource": resource.pk, "name": "added"}).json()
    assert list(downloaded()[CONDOR]["shares"]) == ["long", "short", "added"]
    other = Resource.objects.get(name=GPU)
    assert api.patch(f"{API}/shares/{share['id']}/", {"resource": other.pk}).status_code == 400


def test_a_clone_is_a_whole_draft_with_a_free_name(api, url, downloaded):
    first, second = (api.post(f"{url}clone/").json() for _ in range(2))
    assert (first["name"], second["name"]) == (f"{CONDOR}-copy", f"{CONDOR}-copy-2")
    assert list(downloaded()) == [CONDOR, GPU]
    api.patch(f"{API}/resources/{first['id']}/", {"is_draft": False})
    assert downloaded()[first["name"]] == downloaded()[CONDOR]


@pytest.mark.parametrize("content_type", ["application/json", "application/x-www-form-urlencoded"])
def test_a_file_is_imported_from_the_body_however_it_is_labelled(api, content_type, downloaded):
    response = api.post(f"{API}/import/", b"// by hand\n" + CLEAN, content_type=content_type)
    assert response.json()["sites"][0]["is_new"]
    assert list(downloaded()) == [CONDOR, GPU]


def test_an_upload_can_be_a_dry_run_and_a_misplaced_option_is_not_ignored(api):
    def upload(query, **parts):
        parts["file"] = SimpleUploadedFile("crr.json", CLEAN)
        return api.post(f"{API}/import/{query}", parts, format="multipart")

    assert upload("?dry_run=true").json()["sites"][0]["changes"][0]["action"] == "added"
    assert upload("", dry_run="true").status_code == 400
    assert not Site.objects.exists()


def test_a_revision_shows_who_changed_what_and_can_be_restored(api, url, downloaded):
    api.patch(url, {"os": "EL10"})
    downloaded()
    latest, first = (f"{API}/revisions/{revision.pk}/" for revision in Revision.objects.all())
    shown = api.get(latest).json()
    assert (shown["authors"], shown["changes"][0]["after"]) == ("admin (api)", '"EL10"')
    assert api.post(f"{first}restore/").status_code == 200
    assert downloaded()[CONDOR]["os"] == "AlmaLinux9.4"


@pytest.mark.parametrize(("query", "body"), [("?dry-run=true", None), ("", {"dry_run": True})])
def test_a_misplaced_dry_run_restores_nothing(api, url, downloaded, query, body):
    first = Revision.objects.get()
    api.patch(url, {"os": "EL10"})
    assert api.post(f"{API}/revisions/{first.pk}/restore/{query}", body).status_code == 400
    assert downloaded()[CONDOR]["os"] == "EL10"


def test_a_viewer_may_not_import_restore_or_clone(api_as, make_user, url):
    viewer = api_as(make_user("viewer"))
    restore = f"{API}/revisions/{Revision.objects.get().pk}/restore/"
    assert {viewer.post(u).status_code for u in (f"{API}/import/", restore, f"{url}clone/")} == {
        403
    }


@pytest.mark.django_db(transaction=True)
def test_of_simultaneous_edits_to_one_version_exactly_one_is_saved():
    user = User.objects.create_superuser("robot")
    farm = Resource.objects.create(site=Site.objects.create(name="EXAMPLE-SITE"), name="farm")

    def edit(system):
        client = APIClient()
        client.force_authenticate(user)
        response = client.patch(f"{API}/resources/{farm.pk}/", {"os": system, "version": 1})
        connection.close()
        return response.status_code, system

    with ThreadPoolExecutor(4) as pool:
        outcomes = sorted(pool.map(edit, "abcd"))
    assert [status for status, _ in outcomes] == [200, 409, 409, 409]
    assert Resource.objects.get().os == outcomes[0][1]


def test_asking_for_a_resources_options_takes_no_lock(api, url):
    Publication.objects.all().delete()  # the lock would make the row again
    assert api.options(url).status_code == 200
    assert not Publication.objects.exists()
