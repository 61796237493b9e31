import re

from django.urls import reverse
from rest_framework.test import APIClient

from portal.core.models import Change, Site, TaskRun, Token


def test_an_edit_is_logged_with_who_how_before_and_after(admin_client, site):
    url = reverse("admin:core_site_change", args=[site.pk])
    admin_client.post(url, {"name": site.name, "description": "Tier 2"})
    change = Change.objects.first()
    assert (change.actor_name, change.channel) == ("admin", "admin")
    assert change.changes == {"description": ["", "Tier 2"]}
    history = admin_client.get(reverse("admin:core_site_history", args=[site.pk]), follow=True)
    assert "description: - → Tier 2" in history.text


def test_a_limited_user_sees_only_the_changes_to_their_own_site(client, make_user, site):
    Site.objects.create(name="OTHER-SITE")
    client.force_login(make_user("administrator", only=[site]))
    page = client.get(reverse("admin:core_change_changelist")).text
    assert "EXAMPLE-SITE" in page
    assert "OTHER-SITE" not in page


def test_a_new_key_is_shown_once_and_stored_hashed(client, make_user, admin_user):
    viewer = make_user("viewer")
    client.force_login(viewer)
    page = client.post(reverse("admin:core_token_add"), {"label": "cron", "user": admin_user.pk})
    key = re.search(r"sp_[\w-]{43}", page.text)[0]
    assert Token.objects.get().user == viewer
    assert key not in str([*Token.objects.values(), *Change.objects.values()])
    assert (
        APIClient(headers={"Authorization": f"Token {key}"}).get("/api/v1/sites/").status_code
        == 200
    )


def test_a_button_acts_on_a_post_only(admin_client):
    run = TaskRun.objects.create(task="gone.task", status="failed")
    url = reverse("admin:core_taskrun_retry", args=[run.pk])
    assert "has no task" not in admin_client.get(url, follow=True).text
    page = admin_client.post(url, {"_form_submitted": "on"}, follow=True)
    assert "has no task gone.task" in page.text


def test_failed_logins_lock_out_that_user_only(client, admin_user, make_user):
    other = make_user("viewer")
    other.set_password("sound-password")
    other.save()

    def log_in(username, password):
        return client.post(reverse("admin:login"), {"username": username, "password": password})

    for _ in range(5):
        log_in("admin", "wrong")
    assert log_in("admin", "password").status_code == 429
    assert log_in(other.username, "sound-password").status_code == 302
