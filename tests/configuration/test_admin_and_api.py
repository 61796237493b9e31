import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from accounting.models import Retention
from cloudsched.models import Group
from portal.core.models import Change, Site

ROUTE = "/api/v1/configuration/"
KEEP_A_YEAR = "sites: [{name: EXAMPLE-SITE, retention: {months: 12}}]"


def post(api, text, query=""):
    return api.post(ROUTE + query, text, content_type="application/yaml")


def preview(client, text):
    page = reverse("admin:core_site_configuration")
    shown = client.post(page, {"file": SimpleUploadedFile("site.yaml", text.encode())})
    return shown, lambda: client.post(page, {"previewed": shown.context["previewed"]}, follow=True)


def test_the_api_previews_applies_and_exports(api, admin_user):
    assert post(api, KEEP_A_YEAR, "?dry_run=true").json()["added"] == 2
    assert not Site.objects.exists()
    assert post(api, KEEP_A_YEAR).json()["changes"][1] == {
        "action": "added",
        "place": "sites[EXAMPLE-SITE].retention",
        "before": {},
        "after": {"months": 12},
    }
    assert Change.objects.filter(channel="api", actor=admin_user, object_repr="EXAMPLE-SITE")
    export = api.get(ROUTE, headers={"Accept": "application/yaml"}).content.decode()
    assert "months: 12" in export
    assert post(api, export, "?prune=true").json()["changes"] == []


def test_the_admin_applies_what_it_showed(admin_client, site):
    shown, confirm = preview(admin_client, KEEP_A_YEAR)
    assert "sites[EXAMPLE-SITE].retention" in shown.text
    assert not Retention.objects.exists()
    assert "1 added, 0 changed, 0 removed" in confirm().text
    assert "months: 12" in admin_client.get(reverse("admin:core_site_configuration_export")).text


def test_the_admin_applies_nothing_if_the_preview_is_out_of_date(admin_client, site):
    _, confirm = preview(admin_client, KEEP_A_YEAR)
    Retention.objects.create(site=site, months=60)
    assert "Something has changed since the preview" in confirm().text
    assert Retention.objects.get().months == 60


@pytest.mark.parametrize("field", ["htcondor_token", "htcondor_fqdn"])
@pytest.mark.parametrize("origin", ["env", "file"])
def test_only_the_command_reads_the_server(api, admin_client, monkeypatch, tmp_path, field, origin):
    monkeypatch.setenv("SERVERS_OWN", "dummy-value")
    (tmp_path / "own").write_text("dummy-value")
    name = "SERVERS_OWN" if origin == "env" else tmp_path / "own"
    text = f"cloud_groups: [{{name: g, {field}: {{{origin}: {name}}}}}]"
    for reply in post(api, text), preview(admin_client, text)[0]:
        assert "Only the command" in reply.text
        assert "dummy-value" not in reply.text
    assert not Group.objects.exists()


@pytest.mark.parametrize(
    ("role", "text", "permission"),
    [
        ("viewer", KEEP_A_YEAR, "accounting.add_retention"),
        ("viewer", "sites: [{name: EXAMPLE-SITE, description: x}]", "core.change_site"),
        ("accountant", "cloud_groups: [{name: g}]", "cloudsched.add_group"),
        ("accountant", "sites: []", "core.delete_site"),
    ],
)
def test_each_change_needs_its_permission(api_as, make_user, site, role, text, permission):
    reply = post(api_as(make_user(role)), text, "?prune=true")
    assert reply.status_code == 400
    assert f"need the permission {permission}" in reply.json()["detail"]


def test_a_limited_user_reaches_only_their_own_site(api_as, make_user, site):
    other = Site.objects.create(name="OTHER")
    Retention.objects.create(site=other, months=60)
    api = api_as(make_user("administrator", only=[site]))

    export = api.get(ROUTE).text
    assert "EXAMPLE-SITE" in export
    assert [word for word in ("OTHER", "brokers") if word in export] == []
    assert post(api, "sites: [{name: OTHER, retention: {months: 1}}]").status_code == 400
    assert post(api, KEEP_A_YEAR, "?prune=true").json()["removed"] == 0
    assert Retention.objects.get(site=other).months == 60


def test_an_uploaded_token_is_refused_with_a_way_out_that_works(admin_client):
    site = "name: FAR, crr_url: 'http://127.0.0.1:9/crr.json'"
    file = "federations: [{name: F, collected_sites: [{%s}]}]"
    for token in ("secret", "{env: TOKEN}"):
        fields = f"{site}, portal_url: 'http://127.0.0.1:9', token: {token}"
        assert "leave out token and portal_url" in preview(admin_client, file % fields)[0].text
    assert "2 added" in preview(admin_client, file % site)[1]().text
