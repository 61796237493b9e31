import csv
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from cloudsched.admin.tables import TABLE_PAGES
from cloudsched.models import VM, Cloud, Flavor, Group, MetadataFile, Poll
from cloudsched.views import viewing
from cloudsched.views.domain.views import VIEWS
from portal.console.demo import cloud as demo
from portal.core.models import Change
from tests.cloudsched.examples import SHARED, cloud, file_of, group, store, vms

pytestmark = pytest.mark.postgresql


def url(name, *args):
    return reverse(f"admin:cloudsched_{name}", args=args)


def act(client, model, action, rows, **values):
    data = {"action": action, "_selected_action": [row.pk for row in rows], **values}
    return client.post(url(f"{model}_changelist"), data, follow=True)


@pytest.fixture
def example(db):
    demo.load()
    return Group.objects.get(name="example-cloud")


@pytest.mark.parametrize("page", TABLE_PAGES, ids=lambda page: page.name)
def test_each_table_shows_a_limited_user_their_own_rows_only(client, make_user, example, page):
    client.force_login(make_user("viewer", only=[example]))
    for query in ("", "?columns=all", "?format=csv", "?format=json"):
        text = client.get(url(f"group_{page.name}") + query).getvalue().decode()
        assert "example-cloud" in text or "127.0.0.1:5002" in text
        assert "example-analysis" not in text
        assert "pilot@" not in text


def test_a_download_has_every_column_of_the_rows_that_match(admin_client, example):
    def download(kind):
        reply = admin_client.get(url("group_available_resources"), {"q": "PARTNER", "format": kind})
        return reply.getvalue().decode()

    assert next(csv.reader(download("csv").splitlines())) == VIEWS["available_resources"].columns
    assert {row["cloud_name"] for row in json.loads(download("json"))} == {"partner"}


def test_the_overview_shows_use_the_binding_limit_and_why_things_are_missing(admin_client, example):
    reply = admin_client.get(url("group_overview", example.pk))

    text = reply.content.decode()
    for words in ("256 own", "132 foreign", "12 free", "28 running", "c2-4gb is excluded"):
        assert words in text
    assert "Room for 3 more of c4-8gb: the cores quota of 400 cores has 12 left." in text
    causes = {answer["cause"] for row in reply.context["waiting"] for answer in row["answers"]}
    assert causes >= {"switched_off", "alias", "quota", "too_small", "excluded", "back_pressure"}


def test_the_overview_says_when_its_data_is_not_fresh(admin_client, example):
    Group.objects.update(is_polled=True)
    Poll.objects.create(group=example, started_at=timezone.now(), failures=1, error="Timed out.")
    assert b"Timed out." in admin_client.get(url("group_overview", example.pk)).content


def test_a_waiting_rows_link_gives_the_same_answers_as_the_overview(admin_client, example):
    for row in admin_client.get(url("group_overview", example.pk)).context["waiting"]:
        assert admin_client.get(row["url"]).context["waiting"][0]["answers"] == row["answers"]


def test_a_size_that_makes_no_sense_is_not_answered(admin_client, example):
    reply = admin_client.get(url("group_why", example.pk), {"request_ram": "lots"})
    assert (list(reply.context["form"].errors), reply.context["waiting"]) == (["request_ram"], [])


@pytest.mark.parametrize("page", ["group_overview", "group_why"])
def test_another_groups_pages_are_not_found(client, make_user, example, page):
    client.force_login(make_user("viewer", only=Group.objects.exclude(pk=example.pk)))
    assert client.get(url(page, example.pk)).status_code == 404


def test_an_uploaded_snapshot_is_stored_or_its_faults_are_shown(admin_client):
    def upload(*groups):
        file = SimpleUploadedFile("site.json", file_of(*groups))
        return admin_client.post(url("group_import"), {"file": file}, follow=True).content.decode()

    assert "site.json: groups[0]" in upload(group("a", cloud(cores_ctl=-5)))
    assert "clouds: 1, flavors: 2" in upload(group("a", cloud()))


@pytest.fixture
def clouds(db):
    store(group("a", cloud(**SHARED, ram_ctl=9000, vms=vms(1)), cloud("south", cores_softmax=8)))
    return Cloud.objects.all()


def offered():
    return [row["flavor"] for row in viewing.view_rows("available_resources", None)]


def test_disabling_and_enabling_clouds_is_logged(admin_client, clouds):
    act(admin_client, "cloud", "disable", clouds)
    assert offered() == []
    logged = [(change.actor_name, change.changes) for change in Change.objects.all()[:2]]
    assert logged == [("admin", {"enabled": [True, False]})] * 2
    act(admin_client, "cloud", "enable", clouds[:1])
    assert offered() == ["north:small"]


def test_a_cap_sets_lifts_or_leaves_each_limit(admin_client, clouds):
    assert b"Set the limits" in act(admin_client, "cloud", "cap", clouds).content
    assert b"at least one" in act(admin_client, "cloud", "cap", clouds, apply=1).content
    too_much = act(admin_client, "cloud", "cap", clouds, apply=1, cores_ctl=2**31)
    assert b"less than or equal" in too_much.content

    act(admin_client, "cloud", "cap", clouds, apply=1, cores_ctl=0, cores_softmax=-1)

    limits = clouds.values_list("cores_ctl", "ram_ctl", "cores_softmax")
    assert list(limits) == [(0, 9000, None), (0, None, None)]
    assert Change.objects.first().changes == {"cores_ctl": [None, 0], "cores_softmax": [8, None]}


def test_excluding_flavors_is_logged_and_can_be_undone(admin_client, clouds):
    small = Flavor.objects.filter(name="small")
    act(admin_client, "flavor", "exclude_selected", small)
    assert offered() == ["south:large"]
    assert "excluded_flavors" in Change.objects.first().changes
    act(admin_client, "flavor", "allow_selected", small)
    assert len(offered()) == 3


def test_taking_a_vm_over_is_logged(admin_client, clouds):
    act(admin_client, "vm", "take_over", VM.objects.all())
    assert Change.objects.first().changes == {"state": ["running", "manual"]}


def test_a_viewer_has_no_bulk_action(client, make_user, clouds):
    client.force_login(make_user("viewer"))
    before = Change.objects.count()
    act(client, "cloud", "disable", clouds)
    act(client, "flavor", "exclude_selected", Flavor.objects.all())
    act(client, "vm", "take_over", VM.objects.all())
    assert Change.objects.count() == before


def test_the_cloud_form_keeps_its_password_but_not_for_a_new_address(admin_client, clouds):
    clouds.update(password="hunter2", excluded_flavors=["withdrawn"])
    page = url("cloud_change", clouds[0].pk)
    form = {"name": "north", "priority": 0, "cloud_type": "openstack", **SHARED}
    form["excluded_flavors"] = ["large", "withdrawn"]

    assert admin_client.post(page, form).status_code == 302
    assert (clouds[0].password.reveal(), clouds[0].excluded_flavors) == (
        "hunter2",
        ["large", "withdrawn"],
    )
    refused = admin_client.post(page, form | {"authurl": "http://127.0.0.1:18402"})
    assert b"Enter this again" in refused.content
    assert b"hunter2" not in refused.content


def test_a_script_typed_in_a_browser_keeps_unix_line_ends(admin_client, clouds):
    form = {"group": clouds[0].group_id, "name": "run.sh", "priority": 0, "mime_type": "x-sh"}
    admin_client.post(url("metadatafile_add"), form | {"content": "#!/bin/sh\r\ntrue\r\n"})
    assert MetadataFile.objects.get().content == "#!/bin/sh\ntrue\n"


def test_an_alias_lists_only_its_own_groups_clouds(admin_client, clouds):
    form = {"group": Group.objects.create(name="b").pk, "name": "x", "clouds": [clouds[0].pk]}
    assert b"Not in the group b: a/north" in admin_client.post(url("alias_add"), form).content
