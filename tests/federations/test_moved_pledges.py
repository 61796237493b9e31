"""Sites' pledges were once stored by the console."""

import pytest
from django.contrib.auth.models import Permission
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from portal.core.models import VO, Change, Role, User
from portal.core.roles import update_roles
from portal.federations.models import Pledge

pytestmark = pytest.mark.postgresql

BEFORE = [("console", "0002_pledge_first_month"), ("federations", "0001_initial")]


@pytest.fixture
def old_pledge(transactional_db, site):
    """A pledge in the console's table, with a change, and a user and a role that may see it."""
    executor = MigrationExecutor(connection)
    executor.migrate(BEFORE[1:])
    model = executor.loader.project_state(BEFORE).apps.get_model("console.Pledge")
    vo = VO.objects.create(name="atlas")
    pledge = model.objects.create(site_id=site.pk, vo_id=vo.pk, year=2026, first_month=4, power=800)
    view, change = (
        Permission.objects.get_by_natural_key(f"{action}_pledge", "console", "pledge")
        for action in ("view", "change")
    )
    user = User.objects.create(username="funder")
    user.user_permissions.add(view)
    user.groups.add(role := Role.objects.create(name="pledger"))
    role.permissions.add(change)
    Change.objects.create(content_type=view.content_type, object_id=pledge.pk, action=0)
    yield pledge
    call_command("migrate", verbosity=0)


@pytest.mark.parametrize("after_another_app", [False, True])
def test_a_pledge_keeps_its_terms_its_history_and_its_permissions(old_pledge, after_another_app):
    if after_another_app:
        update_roles()
    call_command("migrate", verbosity=0)

    pledge = Pledge.objects.get(pk=old_pledge.pk)
    assert pledge.promise == ("atlas", 2026, 4, 800, "HEPscore23")
    assert Change.about(Pledge.objects.all()).count() == 1
    permissions = User.objects.get(username="funder").get_all_permissions()
    assert permissions == {"federations.view_pledge", "federations.change_pledge"}
    assert (
        Role.objects.get(name="accountant").permissions.filter(codename="add_pledge").count() == 1
    )
    assert Pledge.objects.create(site=pledge.site, vo=pledge.vo, year=2027, power=1).pk > pledge.pk
