import pytest

from cloudsched.polling.domain.clouds_yaml import MAX_BYTES, read_cloud
from portal.core.errors import Refusal

FILE = """
clouds:
  north: &north
    auth:
      auth_url: https://keystone.example.org:5000/v3
      username: robot
      password: 0123
      project_name: grid
      project_id:
      domain_name: people
    region_name: NO
    identity_api_version: 3
  south:
    <<: *north
    region_name:
    regions: [{name: south-1}, south-2]
  token:
    auth_type: v3applicationcredential
    cacert: /etc/ssl/site.pem
    auth:
      auth_url: https://keystone.example.org:5000
      application_credential_id: abc
      application_credential_secret: dummy
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_values_are_kept_as_typed(encoding):
    assert read_cloud(FILE.encode(encoding), "clouds.yaml", "north").settings == {
        "authurl": "https://keystone.example.org:5000/v3",
        "username": "robot",
        "password": "0123",
        "project": "grid",
        "user_domain_name": "people",
        "project_domain_name": "people",
        "region": "NO",
    }


def test_a_cloud_may_build_on_another_and_list_its_regions():
    settings = read_cloud(FILE.encode(), "clouds.yaml", "south").settings
    assert (settings["username"], settings["region"]) == ("robot", "south-1")


def test_an_application_credential_is_read():
    assert read_cloud(FILE.encode(), "clouds.yaml", "token").settings == {
        "authurl": "https://keystone.example.org:5000",
        "application_credential_id": "abc",
        "application_credential_secret": "dummy",
        "cacertificate": "/etc/ssl/site.pem",
    }


def test_the_only_cloud_need_not_be_named():
    cloud = read_cloud(b"clouds: {only: {auth: {auth_url: x}}}", "f")
    assert cloud == ("only", {"authurl": "x"}, [])


DOUBLING = "a0: &a0 {k: v}\n" + "".join(
    f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}\n" for n in range(1, 60)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILE, "Name one of its clouds: north, south, token."),
        ("", "The file is empty"),
        ("export OS_PASSWORD=s3cret", "lists no cloud"),
        ("clouds:\n  a: {}\n  a: {}", "line 3: a is there twice"),
        ("clouds:\n  a: {auth: {password: s3cret}}", "cloud a: auth.auth_url: Field required"),
        ("clouds: {a: {auth: {auth_url: x, password: [s3cret]}}}", "auth.password"),
        ("clouds: {a: {auth: {auth_url: x}, auth_type: v3oidc}}", "cannot log in by v3oidc"),
        ("clouds:\n  password: *s3cret", "line 2, column 13: This is not one YAML document"),
        ("clouds:\n  password: !s3cret", "line 2: A tag means nothing here"),
        ("clouds:\n\ta: b", "line 2, column 1: This is not one YAML document"),
        ("clouds: \0", "not YAML text"),
        pytest.param("[" * 1000, "nested", id="deep"),
        pytest.param(DOUBLING, "nested more than 20 levels", id="doubling"),
        pytest.param("#" * (MAX_BYTES + 1), "larger than 100 kB", id="large"),
    ],
)
def test_a_bad_file_is_refused_without_quoting_a_secret(text, message):
    with pytest.raises(Refusal, match=f"^clouds.yaml: .*{message}") as refusal:
        read_cloud(text.encode(), "clouds.yaml")
    assert "s3cret" not in str(refusal.value)
