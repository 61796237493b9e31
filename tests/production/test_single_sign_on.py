import pytest
import requests
from django.contrib.auth import get_user
from django.urls import include, path

from portal import urls
from portal.core.models import User
from tests.processes import Portal, free_port
from tests.production.identity_provider import CLIENT_ID, CLIENT_SECRET, Provider, rsa_key

urlpatterns = [*urls.urlpatterns, path("oidc/", include("portal.core.sso.urls"))]


@pytest.fixture
def provider(db, settings):
    with Provider() as provider:
        settings.ROOT_URLCONF = __name__
        settings.AUTHENTICATION_BACKENDS = [
            *settings.AUTHENTICATION_BACKENDS,
            "portal.core.sso.backend.SingleSignOnBackend",
        ]
        settings.OIDC_ISSUER = provider.url
        settings.OIDC_RP_CLIENT_ID, settings.OIDC_RP_CLIENT_SECRET = CLIENT_ID, CLIENT_SECRET
        settings.OIDC_ROLES = {"ops": ["viewer"], "leads": ["administrator"]}
        yield provider


def log_in(client):
    """Go to the provider and back, as a browser would. Returns the page that this ends on."""
    client.logout()
    to_provider = client.get("/oidc/login/")["Location"]
    back = requests.get(to_provider, allow_redirects=False).headers["Location"]
    return client.get(back, follow=True).text


def roles_of(user):
    return {group.name for group in user.groups.all()}


def test_roles_follow_the_providers_groups_at_each_login(provider, client):
    log_in(client)
    user = get_user(client)
    assert (user.username, roles_of(user)) == ("pilot", {"viewer"})
    assert not user.has_usable_password()
    provider.person |= {"groups": "leads", "preferred_username": "renamed"}
    log_in(client)
    assert (get_user(client), roles_of(user)) == (user, {"administrator"})


def test_a_stranger_gets_no_account(provider, client):
    provider.person["groups"] = ["others"]
    assert "None of your groups has a role" in log_in(client)
    assert not User.objects.exists()


def test_the_log_names_the_claims_that_came_instead_of_the_groups(
    provider, client, settings, caplog
):
    provider.person["wlcg.groups"] = [f"/{group}" for group in provider.person.pop("groups")]
    assert "named no groups" in log_in(client)
    assert "sub, wlcg.groups." in caplog.text
    assert "/ops" not in caplog.text
    settings.OIDC_GROUPS_CLAIM, settings.OIDC_ROLES = "wlcg.groups", {"/ops": ["viewer"]}
    log_in(client)
    assert roles_of(get_user(client)) == {"viewer"}


def test_someone_who_has_left_their_groups_loses_their_roles(provider, client):
    log_in(client)
    del provider.person["groups"]
    log_in(client)
    assert get_user(client).is_anonymous
    assert roles_of(User.objects.get()) == set()


def test_the_same_name_and_address_do_not_open_a_local_account(provider, client, admin_user):
    provider.person |= {"preferred_username": admin_user.username, "email": admin_user.email}
    log_in(client)
    assert get_user(client).username.startswith(f"{admin_user.username}-")
    assert not get_user(client).is_superuser


@pytest.mark.parametrize(
    "claims",
    [{"aud": "other"}, {"iss": "https://example.org"}, {"exp": 1}, {"nonce": "x"}, {"sub": "2"}],
)
def test_a_token_that_is_not_for_this_login_is_refused(provider, client, claims):
    provider.token_claims = claims
    assert "Single sign-on failed" in log_in(client)
    assert not User.objects.exists()


def test_a_token_signed_with_another_key_is_refused(provider, client):
    provider.signing_key = rsa_key("other")
    assert "Single sign-on failed" in log_in(client)


def test_a_limited_user_stays_limited(provider, client, settings):
    settings.OIDC_NEW_USERS_LIMITED = True
    provider.person["groups"] = ["leads"]
    log_in(client)
    assert get_user(client).has_perm("core.change_site")
    assert not get_user(client).has_perm("core.change_user")


def test_a_deactivated_user_is_logged_out_and_stays_out(provider, client):
    log_in(client)
    User.objects.update(is_active=False)
    assert get_user(client).is_anonymous
    assert "may not log in" in log_in(client)


def test_a_misspelt_role_is_named(provider, client, settings):
    settings.OIDC_ROLES = {"ops": ["veiwer"]}
    assert "names no existing role: veiwer" in log_in(client)


def test_passwords_work_while_the_provider_is_down(provider, client, settings, admin_user):
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    assert "Single sign-on failed" in client.get("/oidc/login/", follow=True).text
    form = {"username": admin_user.username, "password": "wrong"}
    assert client.post("/admin/login/?code=1&state=1", form).status_code == 200
    client.post("/admin/login/", {**form, "password": "password"})
    assert get_user(client) == admin_user


def test_without_a_provider_there_is_no_button_and_no_route(db, client):
    assert "single sign-on" not in client.get("/admin/login/").text
    assert client.get("/oidc/login/").status_code == 404


@pytest.mark.system
def test_the_documented_settings_turn_single_sign_on_on(tmp_path):
    with Provider() as provider, requests.Session() as browser:
        portal = Portal(
            tmp_path,
            PORTAL_OIDC_ISSUER=provider.url,
            PORTAL_OIDC_CLIENT_ID=CLIENT_ID,
            PORTAL_OIDC_CLIENT_SECRET=CLIENT_SECRET,
            PORTAL_OIDC_ROLES='{"ops": "viewer"}',
        )
        with portal.migrated().serving("web"):
            assert 'action="/oidc/login/"' in portal.get("/admin/login/").text
            page = browser.get(f"{portal.url}/oidc/login/?next=/admin/core/site/")
            assert (page.status_code, page.url) == (200, f"{portal.url}/admin/core/site/")
