"""Every admin page and API route, as each role and as an outsider."""

from itertools import product

import pytest
import yaml
from django.apps import apps
from django.contrib import admin
from django.db import connection, transaction
from django.http import JsonResponse
from django.test.utils import CaptureQueriesContext

from accounting.models import Account, Identity, RejectedRecord
from cloudsched.models import JobRow, VMLife
from portal.console.navigation import ENTRIES
from portal.console.services.findings import refresh_findings
from portal.core.models import Role
from tests.accounting.corrections.helpers import command
from tests.console import world
from tests.console.routes import all_routes
from tests.console.walking import first_row, last_row, tables_written
from tests.processes import ROOT

# Written apart from the roles' own patterns, so that a slip in those shows here.
SITES = ("core.site", "core.vo")
MAY_EDIT = {
    "viewer": (),
    "CRR editor": ("crr.", *SITES, "console.cloudlink"),
    "accountant": ("accounting.", "federations.", *SITES, "console.sourcelink"),
    "cloud operator": ("cloudsched.", "console.cloudlink"),
    "administrator": ("",),
}
OPERATORS_MAY_EDIT = ("console.finding", "core.taskrun", "core.schedule")
SEE_PERSONAL_DATA = {"accountant", "administrator"}
ACCOUNTS = ("core.user", "core.role")
SHARED_BY_ALL_SITES = (*ACCOUNTS, "core.vo", "core.schedule", "core.token", "accounting.broker")
# The one write on a GET: these pages run the checks, so that a fix shows at once.
REFRESH_FINDINGS = ("admin:index", "admin:console_finding_changelist", "api:finding-list")
REFRESHED = {"console_finding"}
QUERIES = {
    "admin:search": {"q": "script"},
    "admin:autocomplete": {
        "app_label": "federations",
        "model_name": "pledge",
        "field_name": "site",
    },
}


@pytest.fixture
def visitor(client, api_as, monkeypatch):
    """Sends a request to a route, in the admin by session and to the API by token."""
    monkeypatch.setattr("portal.core.api.throttling.Throttle.rate", "100000/second", raising=False)
    # Most requests are refused, and their page differs only in its reasons.
    monkeypatch.setattr(
        "portal.core.admin.responses.render",
        lambda request, template, context, status: JsonResponse(
            context["reasons"], status=status, safe=False
        ),
    )

    def connect(user):
        api = api_as(user) if user else client
        if user:
            client.force_login(user)

        def send(route, method="get", row=None):
            url = route.url(row or (route.takes_id and first_row(route.model, user)))
            data = QUERIES.get(route.name) if method == "get" else {"_form_submitted": "on"}
            with transaction.atomic(), tables_written() as tables:
                reply = getattr(api if route.is_api else client, method)(url, data)
                reply.body = reply.getvalue().decode()
                reply.wrote = tables - (REFRESHED if route.name in REFRESH_FINDINGS else set())
                transaction.set_rollback(True)
            return reply

        return send

    return connect


def faults_of(route, reply, *, personal=False):
    checks = {
        f"answers {reply.status_code}": reply.status_code >= 500,
        "shows a secret": world.SECRET in reply.body or "PRIVATE KEY" in reply.body,
        "shows markup": world.SCRIPT in reply.body and "html" in reply.get("Content-Type", ""),
        "shows personal data": world.PERSON in reply.body and not personal,
    }
    return [f"{route.name} {fault}" for fault, holds in checks.items() if holds]


def is_turned_away(reply):
    to_login = reply.status_code == 302 and "/login/" in reply["Location"]
    return to_login or reply.status_code in (401, 403)


# The administrator's walk opens every page, so it is the one that PostgreSQL gets too.
@pytest.mark.parametrize(
    "role",
    [
        pytest.param(role, marks=[pytest.mark.postgresql] if role == "administrator" else [])
        for role in MAY_EDIT
    ],
)
def test_a_role_sees_its_pages_and_changes_only_its_own_part(role, ours, make_user, visitor):
    send, faults = visitor(make_user(role)), []
    editable = (*MAY_EDIT[role], "core.token", *(OPERATORS_MAY_EDIT if role != "viewer" else ()))
    for route in all_routes():
        if "get" in route.methods:
            reply = send(route)
            faults += faults_of(route, reply, personal=role in SEE_PERSONAL_DATA)
            if route.is_list or route.name.endswith(("_change", "-detail")):
                is_hidden = route.label in ACCOUNTS and role != "administrator"
                is_password = route.name.endswith("password_change")
                if reply.status_code != (403 if is_hidden else 200) and not is_password:
                    faults.append(f"{route.name} answers {reply.status_code}")
            if reply.wrote:
                faults.append(f"{route.name} writes on a GET: {reply.wrote}")
        if route.model and not route.label.startswith(editable):
            for method in route.methods - {"get"}:
                reply = send(route, method)
                if reply.wrote or (route.is_api and reply.status_code != 403):
                    faults.append(f"{route.name} lets {method} through: {reply.status_code}")
    assert faults == []


@pytest.mark.parametrize("who", ["nobody", "a user with no role"])
def test_an_outsider_gets_nothing(who, ours, make_user, visitor):
    send = visitor(make_user() if who != "nobody" else None)
    faults = []
    for route in all_routes():
        for method in route.methods:
            reply = send(route, method)
            # Anyone who can log in has a first page, a search and a password, and History leads on.
            is_own_page = who != "nobody" and not route.is_api and not route.model
            is_own_page |= route.name.endswith("_history") and reply.status_code == 302
            if "first-site" in reply.body or reply.wrote:
                faults.append(f"{route.name} {method} shows or writes something")
            elif not (is_turned_away(reply) or is_own_page):
                faults.append(f"{route.name} {method} answers {reply.status_code}")
    assert faults == []


def test_a_limited_user_sees_and_changes_nothing_of_another_site(ours, make_user, visitor):
    send, faults = visitor(make_user("administrator", only=ours)), []
    for route in all_routes():
        is_owned = route.model and route.label not in SHARED_BY_ALL_SITES
        if "get" in route.methods:
            reply = send(route)
            faults += faults_of(route, reply, personal=True)
            if "second-site" in reply.body.lower():
                faults.append(f"{route.name} shows another site")
            if is_owned and route.is_list and reply.status_code != 200:
                faults.append(f"{route.name} hides their own site")
        if is_owned and route.takes_id and not route.name.endswith("_history"):
            theirs = last_row(route.model)
            for method in route.methods:
                reply = send(route, method, theirs)
                if (
                    reply.wrote
                    or "second-site" in reply.body
                    or (route.is_api and reply.status_code < 400)
                ):
                    faults.append(f"{route.name} lets {method} reach another site")
    assert faults == []


def test_no_page_route_or_export_shows_an_erased_person(ours, make_user, visitor):
    site, send = ours[0], visitor(make_user("administrator"))
    identity = site.identities.first()
    site.mapping_rules.create(field="dn", pattern=identity.dn, fqan="/atlas")
    assert world.PERSON in identity.dn
    dns = Identity.objects.values_list("dn", flat=True)
    users = [row.user for model in (Account, VMLife, JobRow) for row in model.objects.all()]
    users += [record.text.split('"')[-2] for record in RejectedRecord.objects.all()]
    for option, name in {("--dn", dn) for dn in dns} | {("--user", user) for user in users}:
        command("accounting_erase", option, name)

    shown = [
        route.name
        for route in all_routes()
        for row in (route.model._base_manager.all() if route.takes_id and route.model else [None])
        if "get" in route.methods and world.PERSON in send(route, row=row).body
    ]
    for kind, form in product(("jobs", "summaries", "normalised"), ("apel", "json", "csv")):
        shown += [form] * (
            world.PERSON in command("accounting_export", kind, "--site", site, "--format", form)[0]
        )
    assert shown == []
    assert world.PERSON not in str([command("config_export"), command("accounting_jobs")])


def test_every_list_refuses_a_filter_that_it_does_not_know(ours, api):
    paths = yaml.safe_load((ROOT / "docs" / "openapi.yaml").read_text())["paths"]
    lists = [
        path
        for path in paths
        if paths[path].get("get", {}).get("operationId", "").endswith("_list") and "{" not in path
    ]
    replies = {path: api.get(path, {"colour": "red"}) for path in lists}
    assert len(replies) > 50
    assert [path for path, reply in replies.items() if "no such filter" not in reply.text] == []
    assert {reply.status_code for reply in replies.values()} == {400}


def test_the_queries_of_a_page_do_not_grow_with_the_rows(ours, make_user, visitor):
    send = visitor(make_user("administrator"))
    pages = [route for route in all_routes() if "get" in route.methods and not route.takes_id]
    # The configuration file is no page of rows: it holds every site whole.
    pages = [route for route in pages if "configuration" not in route.name]

    def count_queries():
        refresh_findings()
        counts = {}
        for route in pages:
            with CaptureQueriesContext(connection) as queries:
                send(route)
            counts[route.name] = len(queries)
        return counts

    before = count_queries()
    for tag in ("third", "fourth"):
        world.build(tag)
        Role.objects.create(name=tag).user_set.add(make_user("viewer"))
    grown = {
        name: (before[name], now) for name, now in count_queries().items() if now > before[name]
    }
    assert grown == {}


def test_every_model_is_in_the_admin_the_sidebar_and_the_api():
    ours = {"core", "crr", "accounting", "cloudsched", "federations", "console"}
    # Bookkeeping that shows through /healthz, or on the pages of other models.
    internal = {
        "core.heartbeat",
        "accounting.storedsheet",
        "console.slowcheck",
        "accounting.upload",
        "federations.membership",
    }
    internal |= {"accounting.heldmonth", "accounting.sentjobs", "accounting.placement"}
    internal |= {"accounting.frozenshare", "accounting.clockoffset", "accounting.laterecord"}
    internal |= {"accounting.review", "accounting.frozennames", "cloudsched.hold"}
    internal |= {"accounting.inventory"}
    internal |= {f"federations.collected{kind}" for kind in ("crr", "usage", "work")}
    labels = {
        m._meta.label_lower for m in apps.get_models() if m._meta.app_label in ours
    } - internal
    assert labels - {model._meta.label_lower for model in admin.site._registry} == set()
    assert labels - {page.model for entry in ENTRIES for page in entry.pages} == set()
    assert labels - {route.label for route in all_routes() if route.is_api} == set()
