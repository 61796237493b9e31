"""Every form in the admin, saved while it is stale and submitted twice."""

import socket

import pytest
from django.db import models, transaction

from portal.core.admin.stamps import MAIN, Stamp
from portal.core.models import Role, Token, User
from tests.console.routes import all_routes
from tests.console.walking import first_row, tables_written
from tests.core.browsing import Form

CHANGED = {
    models.BooleanField: lambda value: not value,
    models.IntegerField: lambda value: (value or 0) + 1,
    models.FloatField: lambda value: (value or 0) + 1,
    models.TextField: lambda value: f"{value}x",
    models.CharField: lambda value: f"{value}x",
    models.JSONField: lambda value: {"changed": 1},
    models.DecimalField: lambda value: value + 1,
}


@pytest.fixture
def forms(ours, admin_client, admin_user, monkeypatch):
    """Opens the form of each route that `wanted` picks, and undoes what was done with it."""

    def refuse(*_):
        raise ConnectionRefusedError

    monkeypatch.setattr(socket, "getaddrinfo", refuse)  # some buttons call outside services
    Token.objects.create(user=admin_user, label="cron")
    editable = {Role: Role.objects.create(name="auditor"), User: User.objects.create(username="u")}

    def each(wanted):
        for route in all_routes():
            if route.is_api or not route.model or not wanted(route):
                continue
            row = editable.get(route.model) or first_row(route.model, admin_user)
            with transaction.atomic():
                form = Form(admin_client, route.url(row))
                if "csrfmiddlewaretoken" in form.values:
                    yield route, row, form
                transaction.set_rollback(True)

    return each


def another_edit(row, shown):
    """A new value for one of the row's fields that its form shows."""
    fields = [field for field in row._meta.fields if field.name in shown]
    for kind, change in CHANGED.items():
        for field in fields:
            if isinstance(field, kind):
                return {field.name: change(getattr(row, field.name))}
    others = (f.related_model.objects.exclude(pk=f.value_from_object(row)).first() for f in fields)
    return next(
        {f.name: other} for f, other in zip(fields, others, strict=True) if other and not f.unique
    )


def test_no_form_saves_over_an_edit_that_it_did_not_show(forms):
    tried, faults = 0, []
    for route, row, form in forms(lambda route: route.name.endswith("_change")):
        if 'name="_save"' not in form.response.text:
            continue
        tried += 1
        with transaction.atomic():
            if 'id="stale-edit"' in form.submit().text:
                faults.append(f"{route.name} takes an untouched row for a changed one")
            transaction.set_rollback(True)
        shown = Stamp.read(form["_stamp"]).rows[MAIN].digests
        route.model._base_manager.filter(pk=row.pk).update(**another_edit(row, shown))
        with tables_written() as tables:
            page = form.submit()
        if tables or 'id="stale-edit"' not in page.text:
            faults.append(f"{route.name} takes a stale save: {tables}")
    assert faults == []
    assert tried >= 20


def test_no_form_acts_twice(forms):
    def is_form(route):
        asks_a_pool = route.label == "cloudsched.group" and "test" in route.name  # not by Python
        return not (route.is_list or asks_a_pool)

    acted, faults = 0, []
    for route, _, form in forms(is_form):
        with tables_written() as tables:
            first = form.submit()
        if tables:
            acted += 1
            with tables_written() as tables:
                second = form.submit()
            if tables or second.get("Location") != first.get("Location"):
                faults.append(f"{route.name} acts again: {tables}")
    assert faults == []
    assert acted >= 40
