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


def test_a_scope_without_the_limit_draws_a_warning_and_the_list_shows_it(
    admin_client, make_user, site
):
    user = make_user("cloud operator")
    make_user("viewer", only=[site])
    form = Form(admin_client, f"/admin/core/user/{user.pk}/change/")
    page = form.submit({"sites": site.pk}, follow=True).text
    assert "operator1 is not limited" in page
    assert re.findall(r"field-sees[^>]*>([^<]*)", page) == ["everything", "everything", site.name]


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
