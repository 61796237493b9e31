import gc
import itertools
import uuid
from datetime import timedelta

import pytest
from django.db import connection
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from portal.core.background.runner import carry_out
from portal.core.models import Role, Site, TaskRun, Token, User

gc.set_threshold(50_000)  # as `portal.cli` does, for speed
if connection.vendor == "sqlite":
    # As on EL9, whose version cannot tell `bulk_create` the new rows' ids.
    type(connection.features).can_return_rows_from_bulk_insert = False

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def data_dir(settings, tmp_path_factory):
    """Each test has its own data folder, with its published files and outbox, and cache keys."""
    settings.DATA_DIR = tmp_path_factory.mktemp("data")
    settings.CACHES = {
        name: {**cache, "KEY_PREFIX": uuid.uuid4().hex} for name, cache in settings.CACHES.items()
    }
    return settings.DATA_DIR


@pytest.fixture(autouse=True)
def no_check_is_slow(monkeypatch):
    """Or on a busy machine a page would show an earlier run's findings."""
    monkeypatch.setattr("portal.console.services.slow_checks.SLOW", timedelta.max)


@pytest.fixture
def site(db):
    return Site.objects.create(name="EXAMPLE-SITE")


@pytest.fixture
def make_user(db):
    """A user with these roles, limited to the sites and cloud groups in `only` if it is given."""
    numbers = itertools.count(1)

    def make(*roles, only=None):
        user = User.objects.create(username=f"operator{next(numbers)}", is_limited=only is not None)
        user.groups.set(Role.objects.get(name=role) for role in roles)
        for owner in only or ():
            owner.operators.add(user)
        return user

    return make


@pytest.fixture
def api_as(db):
    """An API client that sends a new token of this user's."""

    def connect(user, **options):
        token = Token(user=user, label="test", **options)
        key = token.generate_key()
        token.save()
        return APIClient(headers={"Authorization": f"Bearer {key}"})

    return connect


@pytest.fixture
def api(api_as, admin_user):
    return api_as(admin_user)


@pytest.fixture
def run_tasks(db):
    """Do what a worker would with every waiting run, and with those that they cause."""

    def run():
        done = []
        waiting = TaskRun.objects.filter(status=TaskRun.Status.WAITING)
        while next_run := waiting.exclude(pk__in=done).last():
            carry_out(next_run.pk)
            done.append(next_run.pk)
        return list(TaskRun.objects.filter(pk__in=done).reverse())

    return run
