import re

import pytest

from portal.core.models import Change, Role, User
from tests.core.browsing import Form

pytestmark = pytest.mark.postgresql


def test_a_user_is_given_a_role_and_a_site_on_one_page(admin_client, make_user, site):
    user = make_user()
    form = {
        "username": user.username,
        "is_active": "on",
        "is_limited": "on",
        "groups": [Role.objects.get(name="accountant").pk],
        "sites": [site.pk],
    }
    assert admin_client.post(f"/admin/core/user/{user.pk}/change/", form).status_code == 302
    assert list(site.operators.all()) == [user]
    assert User.objects.get(pk=user.pk).has_perm("accounting.add_benchmark")
    assert Change.objects.first().changes == {"sites": ["", site.name]}


def test_a_program_gets_an_account_with_no_password_through_the_api(api, site):
    body = {"username": "uploader", "roles": ["accountant"], "is_limited": True, "sites": [site.pk]}
    made = api.post("/api/v1/users/", body).json()
    changed = api.patch(f"/api/v1/users/{made['id']}/", {"email": "uploader@example.org"}).json()
    assert (changed["roles"], changed["sites"]) == (["accountant"], [site.pk])
    assert not User.objects.get(username="uploader").has_usable_password()


def test_a_superuser_cannot_be_limited(api, admin_user):
    reply = api.patch(f"/api/v1/users/{admin_user.pk}/", {"is_limited": True})
    assert "A superuser cannot be limited" in reply.text


def test_the_change_log_holds_no_password_hash(admin_user):
    admin_user.set_password("another password")
    admin_user.save()
    assert Change.objects.first().changes == {"password": ["••••••••", "••••••••"]}


def test_only_the_scheduler_and_administrators_may_read_launch_secrets(make_user):
    roles = Role.objects.values_list("name", flat=True)
    allowed = {role for role in roles if make_user(role).has_perm("cloudsched.launch_vm")}
    assert allowed == {"scheduler", "administrator"}


def test_a_ready_made_role_cannot_be_edited(admin_client):
    viewer = Role.objects.get(name="viewer")
    reply = admin_client.post(f"/admin/core/role/{viewer.pk}/change/", {"name": "renamed"})
    assert reply.status_code == 403


def test_a_role_of_the_sites_own_is_in_the_change_log(admin_client):
    permission = Role.objects.get(name="viewer").permissions.get(codename="view_site")
    admin_client.post("/admin/core/role/add/", {"name": "auditor", "permissions": [permission.pk]})
    change = Change.objects.first()
    assert change.object_repr == "auditor"
    assert change.changes["permissions"]["objects"] == [str(permission)]


def test_sites_cannot_be_chosen_for_a_user_who_is_not_limited(admin_client, api, make_user, site):
    user = make_user("viewer")
    form = Form(admin_client, f"/admin/core/user/{user.pk}/change/")
    replies = [
        form.submit({"sites": site.pk}),
        api.patch(f"/api/v1/users/{user.pk}/", {"sites": [site.pk]}),
        api.post("/api/v1/users/", {"username": "new", "sites": [site.pk]}),
    ]
    assert all("Make them limited, or choose none" in reply.text for reply in replies)
    assert not site.operators.exists()
    page = form.submit({"sites": site.pk, "is_limited": "on"}, follow=True).text
    assert re.findall(r"field-sees[^>]*>([^<]*)", page) == ["everything", site.name]


def test_lifting_a_limit_by_the_api_drops_the_chosen_sites(api, make_user, site):
    url = f"/api/v1/users/{make_user('viewer', only=[site]).pk}/"
    assert api.patch(url, {"email": "a@example.org"}, format="json").json()["sites"] == [site.pk]
    assert api.patch(url, {"is_limited": False}, format="json").json()["sites"] == []


@pytest.mark.parametrize("box", ["is_superuser", "is_active", "is_staff"])
def test_the_only_administrator_cannot_step_down(admin_client, admin_user, make_user, box):
    url = f"/admin/core/user/{admin_user.pk}/change/"
    assert "Nobody would be left" in Form(admin_client, url).submit({box: None}).text
    assert getattr(User.objects.get(), box)
    make_user("administrator")
    assert Form(admin_client, url).submit({box: None}).status_code == 302


def test_the_only_administrator_cannot_be_removed_by_any_route(admin_client, admin_user, api):
    url = f"/api/v1/users/{admin_user.pk}/"
    choice = {"action": "delete_selected", "_selected_action": admin_user.pk, "post": "yes"}
    replies = [
        api.delete(url),
        api.patch(url, {"is_active": False}),
        admin_client.post(f"/admin/core/user/{admin_user.pk}/delete/", {"post": "yes"}),
        admin_client.post("/admin/core/user/", choice, follow=True),
    ]
    assert all("Nobody would be left" in reply.text for reply in replies)
    assert User.objects.get().is_active
