from datetime import timedelta

import pytest
from django.utils import timezone

from portal.core.api.throttling import Throttle
from portal.core.models import Change, Schedule, Site, Token

pytestmark = pytest.mark.postgresql

SITES = "/api/v1/sites/"


def test_an_edit_by_token_is_logged_under_its_user(api):
    assert api.post(SITES, {"name": "NEW"}).status_code == 201
    change = Change.objects.first()
    assert (change.object_repr, change.actor_name, change.channel) == ("NEW", "admin", "api")


def test_the_models_rules_hold_in_the_models_words(api, site):
    reply = api.post(SITES, {"name": "example-site"})
    assert reply.status_code == 400
    assert reply.json()["errors"] == {"non_field_errors": ["There is a site of this name already."]}


def test_only_one_site_is_the_default(api, site):
    assert api.post(SITES, {"name": "A", "is_default": True}).status_code == 201
    assert api.post(SITES, {"name": "B", "is_default": False}).status_code == 201
    assert api.patch(f"{SITES}{site.pk}/", {"is_default": True}).status_code == 400


def test_a_read_only_token_cannot_write(api_as, admin_user):
    api = api_as(admin_user, is_read_only=True)
    assert api.get(SITES).status_code == 200
    assert api.post(SITES, {"name": "NEW"}).json() == {"detail": "This token is read-only."}


def test_an_expired_token_is_refused(api_as, admin_user):
    api = api_as(admin_user, expires_at=timezone.now() - timedelta(seconds=1))
    assert api.get(SITES).status_code == 401


def test_the_token_of_a_closed_account_is_refused(api, admin_user):
    admin_user.is_active = False
    admin_user.save()
    assert api.get(SITES).status_code == 401


def test_a_tokens_last_use_is_noted(api):
    api.get(SITES)
    assert timezone.now() - Token.objects.get().last_used_at < timedelta(minutes=1)


def test_users_see_only_their_own_tokens(api, api_as, make_user):
    assert api_as(make_user("viewer")).get("/api/v1/tokens/").json()["count"] == 1
    assert api.get("/api/v1/tokens/").json()["count"] == 2


def test_a_limited_user_neither_sees_nor_adds_other_sites(api_as, make_user, site):
    other = Site.objects.create(name="OTHER")
    api = api_as(make_user("administrator", only=[site]))
    assert [row["name"] for row in api.get(SITES).json()["results"]] == [site.name]
    assert api.patch(f"{SITES}{other.pk}/", {"description": "x"}).status_code == 404
    assert api.post(SITES, {"name": "NEW"}).status_code == 403


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        pytest.param("[" * 100_000, 400, "nested", id="very deep"),
        pytest.param("[" * 50 + "]" * 50, 400, "nested", id="deep"),
        pytest.param('{"name": "a\\u0000"}', 400, "null character", id="null"),
        pytest.param('{"name": "\\ud800"}', 400, "surrogate", id="surrogate"),
        pytest.param(" " * 5_000_001, 413, "large", id="large"),
    ],
)
def test_a_body_past_the_limits_is_refused(api, body, status, cause):
    reply = api.post(SITES, body, content_type="application/json")
    assert reply.status_code == status
    assert cause in reply.json()["detail"]


@pytest.mark.parametrize("query", ["page_size=1001", "page_size=0", "page_size=x", "search=%00"])
def test_a_query_past_the_limits_is_refused(api, query):
    assert api.get(f"{SITES}?{query}").status_code == 400


def test_too_many_requests_are_told_when_to_return(api, monkeypatch):
    monkeypatch.setattr(Throttle, "THROTTLE_RATES", {"user": "2/minute"})
    replies = [api.get(SITES) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert int(replies[-1]["Retry-After"]) <= 60


@pytest.mark.parametrize("path", ["sites/x/", "sites/-1/", "nothing/"])
def test_an_unknown_route_is_an_error_in_json(api, path):
    reply = api.post(f"/api/v1/{path}")
    assert (reply.status_code, list(reply.json())) == (404, ["detail"])


@pytest.mark.parametrize(("task", "status"), [("crr.publish", 202), ("accounting.publish", 403)])
def test_an_editor_starts_the_tasks_of_their_own_app_only(api_as, make_user, site, task, status):
    url = f"/api/v1/schedules/{Schedule.objects.get(task=task).pk}/run/"
    assert api_as(make_user("CRR editor")).post(url).status_code == status


def test_a_repeated_filter_means_any_of_its_values(api):
    for name in "ABC":
        Site.objects.create(name=name, is_default=name == "C")

    def names(query):
        return [row["name"] for row in api.get(f"{SITES}?{query}").json()["results"]]

    assert names("name=A&name=C") == ["A", "C"]
    assert names("name=A&name=C&is_default=false") == ["A"]
    assert api.get(f"{SITES}?{'name=A&' * 21}").status_code == 400
