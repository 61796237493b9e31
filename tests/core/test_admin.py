import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from rest_framework.test import APIClient

from portal.core.models import Change, Schedule, Site, TaskRun, Token
from tests.core.browsing import Form

pytestmark = pytest.mark.postgresql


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


def test_a_viewer_reads_nothing_of_other_users_tokens(client, make_user, admin_user):
    viewer = make_user("viewer")
    Token.objects.create(user=admin_user, label="their-token", digest="1")
    Token.objects.create(user=viewer, label="my-token", digest="2")
    client.force_login(viewer)
    for url in ("/admin/core/change/", "/api/v1/changes/"):
        assert "my-token" in client.get(url).text
        assert "their-token" not in client.get(url).text


def test_an_expiry_needs_no_time_and_an_expired_token_is_marked(admin_client):
    form = Form(admin_client, "/admin/core/token/add/")
    form.submit({"label": "old", "expires_at_0": "2020-01-02"})
    assert Token.objects.get().expires_at.isoformat() == "2020-01-02T00:00:00+00:00"
    assert "expired" in admin_client.get("/admin/core/token/").text


def test_a_finished_run_has_no_next_run(admin_client):
    run = TaskRun.objects.create(task="crr.publish", status="succeeded")
    next_run = Schedule.objects.get(task="crr.publish").next_run_at
    page = admin_client.get(f"/admin/core/taskrun/{run.pk}/change/").text
    assert f"{next_run:%Y-%m-%d %H:%M:%S}" not in page


def test_a_schedule_is_saved_although_it_has_run_since_its_page_was_opened(admin_client):
    schedule = Schedule.objects.filter(task="crr.publish")
    form = Form(admin_client, f"/admin/core/schedule/{schedule.get().pk}/change/")
    schedule.update(next_run_at=timezone.now() + timedelta(minutes=59, seconds=30))
    assert form.submit({"interval_seconds": 60}).status_code == 302
    assert timedelta(0) < schedule.get().next_run_at - timezone.now() <= timedelta(seconds=30)


def test_a_shortened_interval_brings_the_next_run_forward(admin_client):
    schedule = Schedule.objects.filter(task="crr.publish")
    schedule.update(interval_seconds=86400, next_run_at=timezone.now() + timedelta(days=1))
    form = Form(admin_client, f"/admin/core/schedule/{schedule.get().pk}/change/")
    assert form.submit({"interval_seconds": 60}).status_code == 302
    assert schedule.get().next_run_at <= timezone.now() + timedelta(seconds=60)


def test_a_public_address_that_changes_draws_a_warning(admin_client, site):
    page = Form(admin_client, "/admin/core/site/add/").submit(
        {"name": "SECOND", "is_default": "on"}, follow=True
    )
    assert "/crr.json served EXAMPLE-SITE, and now serves SECOND" in page.text
    form = Form(admin_client, f"/admin/core/site/{site.pk}/change/")
    assert "/crr/EXAMPLE-SITE.json now redirects" in form.submit({"name": "N"}, follow=True).text
