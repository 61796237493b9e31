import gzip
import shutil

import jsonschema
import pytest
from django.db import OperationalError, connection

from crr.services import editing
from portal.core.models import Site
from tests.crr.files import CASES, CONDOR, GPU, cases_with

URL = "/crr/EXAMPLE-SITE.json"


@pytest.fixture
def database_down():
    def refuse(*arguments):
        raise OperationalError("connection refused")

    return lambda: connection.execute_wrapper(refuse)


@pytest.mark.parametrize("url", [URL, "/crr.json", f"{URL}?version=1.5", "/crr.json?version=1.5"])
def test_a_download_needs_no_database_even_for_an_operator(
    url, resource, admin_client, database_down
):
    with database_down():
        response = admin_client.get(url)
    assert response["Content-Type"] == "application/json"
    assert response["Access-Control-Allow-Origin"] == "*"
    assert ("capacity_hs06" in response.json()["computingresources"][CONDOR]) == ("1.5" in url)


@pytest.mark.parametrize(
    ("accepted", "is_gzipped"),
    [("gzip, br", True), ("GZIP;q=0.5", True), ("gzip;q=0, br", False), ("identity", False)],
)
def test_gzip_goes_to_those_who_accept_it(accepted, is_gzipped, resource, client):
    plain, response = client.get(URL), client.get(URL, headers={"Accept-Encoding": accepted})
    assert response.has_header("Content-Encoding") == is_gzipped
    assert (gzip.decompress if is_gzipped else bytes)(response.content) == plain.content
    assert (response["ETag"] != plain["ETag"]) == is_gzipped


def test_an_unchanged_document_is_not_sent_again(resource, client, run_tasks):
    first = client.get(URL)
    by_tag, by_date = (
        {"If-None-Match": first["ETag"]},
        {"If-Modified-Since": first["Last-Modified"]},
    )
    for headers in (by_tag, by_date):
        response = client.get(URL, headers=headers)
        assert (response.status_code, response["Access-Control-Allow-Origin"]) == (304, "*")
    resource.store(os="EL10")
    run_tasks()
    assert client.get(URL, headers=by_tag).status_code == 200


@pytest.mark.parametrize("url", [URL, "/crr.json"])
def test_a_missing_file_is_made_again_once_the_database_is_up(
    url, resource, client, data_dir, database_down
):
    shutil.rmtree(data_dir / "public")
    with database_down():
        assert client.get(url).status_code == 503
    assert list(client.get(url).json()["computingresources"]) == [CONDOR, GPU]


def test_the_short_address_stays_with_the_first_site_until_another_is_the_default(
    resource, client, run_tasks
):
    other = Site.objects.create(name="AN-EARLIER-NAME")
    run_tasks()
    assert list(client.get("/crr.json").json()["computingresources"]) == [CONDOR, GPU]
    other.is_default = True
    other.save()
    run_tasks()
    assert client.get("/crr.json").json() == {"computingresources": {}}


@pytest.mark.parametrize(
    ("method", "url", "status"),
    [
        ("get", "/crr/example-site.json", 302),
        ("get", "/crr/NOWHERE.json", 404),
        ("get", "/crr/../crr.json", 404),
        ("get", f"{URL}?version=2", 400),
        ("head", URL, 200),
        ("options", URL, 204),
        ("post", URL, 405),
    ],
)
def test_other_requests_get_a_fitting_status(method, url, status, resource, client):
    assert getattr(client, method)(url).status_code == status


@pytest.mark.parametrize("version", ["1.2", "1.5"])
def test_the_schema_accepts_what_is_published_and_little_else(version, load, client):
    schema = client.get(f"/crr/schema.json?version={version}").json()
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for case in cases_with("document"):
        load((CASES / case / "input.json").read_bytes())
        document = client.get(f"{URL}?version={version}").json()
        validator.validate(document)
    document["computingresources"][CONDOR] |= {
        "status": "live",
        "number_logical_cpus": -1,
        "os": "",
    }
    assert len(list(validator.iter_errors(document))) == 3


def test_the_front_page_lists_published_resources_as_text(
    resource, client, django_assert_max_num_queries
):
    draft = editing.clone(resource)
    resource.store(os="<script>alert(1)</script>")
    with django_assert_max_num_queries(4):
        page = client.get("/").text
    assert all(text in page for text in (URL, CONDOR, "25,600 HS06", "&lt;script&gt;"))
    assert draft.name not in page


def test_a_renamed_sites_old_address_redirects(resource, client, run_tasks):
    resource.site.name = "RENAMED"
    resource.site.save()
    run_tasks()
    assert client.get("/crr/EXAMPLE-SITE.json?version=1.5").url == "/crr/RENAMED.json?version=1.5"
