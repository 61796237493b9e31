"""The shipper, the pages, the API and the command."""

import json
import os
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from accounting.models import Inventory, LogSource, Shipper
from crr.models import Resource
from tests.accounting.corrections.helpers import command
from tests.core.browsing import Form
from tests.proposals.inventories import keep
from tests.proposals.printed import ad, node, partition

PAGE = "/admin/crr/resource/propose/"
CORES, CAPACITY = "resource farm, number_logical_cpus", "resource farm, capacity_HS06"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a program on the host that notes its arguments and then runs these lines."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def install(name, lines):
        (folder / name).write_text(
            f'#!/bin/sh\nPATH={os.defpath}\necho "$*" >> {folder}/calls\n{lines}'
        )
        (folder / name).chmod(0o755)
        return folder / "calls"

    return install


def printing(text):
    return f"cat <<'END'\n{text}END\n"


def files(*texts):
    return {"file": [SimpleUploadedFile(f"f{n}", text.encode()) for n, text in enumerate(texts)]}


def test_the_shipper_sends_it_daily_and_only_if_its_own_settings_say_so(host, install, wait):
    host.reads("slurm")
    calls = install("scontrol", printing(node() + partition()))
    Shipper.objects.update(sends_inventory=True)
    assert (host.ship(), calls.exists()) == (None, False)
    assert (host.ship(inventory=True), host.ship(inventory=True)) == (None, None)
    assert calls.read_text() == "-o show nodes\n-o show partitions\n"
    install("scontrol", printing(node(cores=16)))
    wait(days=1)
    host.ship(inventory=True)
    assert Inventory.objects.get().cores == 16


def test_a_ce_sends_the_inventory_of_the_batch_system_that_it_has(host, install):
    host.reads("arc")
    assert "must have either scontrol or condor_status" in host.ship(inventory=True, paths=[])
    install("condor_status", printing(ad()))
    assert host.ship(inventory=True, paths=[]) is None
    assert Inventory.objects.get().system == "htcondor"


@pytest.mark.parametrize(
    ("lines", "fault"),
    [("", "It is empty"), ("echo No collector >&2; exit 1", "No collector"), ("echo a=", "line 1")],
)
def test_a_bad_inventory_is_reported_and_the_last_good_one_stays(host, install, wait, lines, fault):
    host.reads("htcondor")
    keep(LogSource.objects.get(), ad())
    wait(days=1)
    install("condor_status", lines)
    assert fault in host.ship(inventory=True)
    assert fault in Shipper.objects.get().last_error
    assert Inventory.objects.get().cores == 8


def test_connecting_a_host_ticks_the_inventory_where_there_is_one(slurm, site, admin_client):
    lsf = site.log_sources.create(name="lsf", format="lsf")

    def connect(source, **changes):
        url = admin_client.get(f"/admin/accounting/logsource/{source.pk}/connect_host/").url
        return unescape(
            Form(admin_client, url).submit({"host": "batch"} | changes, secure=True).text
        )

    assert '"inventory": true' in connect(slurm)
    assert "Only Slurm and HTCondor" in connect(lsf, sends_inventory="on")
    assert '"inventory": false' in connect(lsf)


def test_it_can_be_uploaded_and_discarded_in_the_admin(slurm, admin_client):
    page = f"/admin/accounting/logsource/{slurm.pk}/"
    form = Form(admin_client, f"{page}inventory/")
    assert "but the source farm is of the kind Slurm" in form.submit(files(ad())).text
    assert "f1: line 1: " in form.submit(files(node(), "oops")).text
    assert not Inventory.objects.exists()
    assert "8 cores on 1 node, as of" in form.submit(files(node(), partition()), follow=True).text
    Form(admin_client, f"{page}discard_inventory/").submit()
    assert not Inventory.objects.exists()


def test_a_program_uploads_it_and_takes_a_part_of_the_proposal(slurm, site, api, api_as, make_user):
    source, sites = f"/api/v1/accounting/log-sources/{slurm.pk}/", f"/api/v1/sites/{site.pk}/"
    assert api.get(f"{source}inventory/").status_code == 404
    uploader = api_as(make_user("log uploader"))
    reply = uploader.post(f"{source}upload-inventory/", files(node(), partition()), "multipart")
    assert reply.json() == api.get(f"{source}inventory/").json()
    proposal = api.get(f"{sites}crr-proposal/").json()
    assert proposal["document"]["computingresources"]["farm"]["capacity_HS06"] == 80
    assert {"action": "added", "place": CORES, "before": "", "after": "8"} in proposal["changes"]

    def take(client=api, **fields):
        body = {"take": [CORES], "fingerprint": proposal["fingerprint"]} | fields
        return client.post(f"{sites}apply-crr-proposal/", body, "json")

    assert take(api_as(make_user("accountant"))).status_code == 403
    assert (take(take=["nothing"]).status_code, take(fingerprint="old").status_code) == (409, 409)
    assert (len(take(dry_run=True).json()["changes"]), Resource.objects.count()) == (1, 0)
    assert (take(api_as(make_user("CRR editor"))).status_code, take().status_code) == (200, 409)
    assert Resource.objects.values_list("number_logical_cpus", "capacity_hs06").get() == (8, None)
    assert api.post(f"{source}discard-inventory/").status_code == 204


def test_each_change_can_be_taken_or_left_and_only_as_it_was_shown(slurm, admin_client, run_tasks):
    keep(slurm, node() + partition())
    steps = admin_client.get("/admin/").context["steps"]
    form = Form(admin_client, next(step.url for step in steps if not step.is_done))
    assert "nothing was stored" in form.submit({"take": None}).text
    keep(slurm, node(cores=16))
    again = form.after(form.submit({"take": [CAPACITY]}))
    assert (again.values["take"], Resource.objects.count()) == ([CAPACITY], 0)
    assert "Took 1 change" in again.submit(follow=True).text
    run_tasks()
    resource = admin_client.get("/crr.json").json()["computingresources"]["farm"]
    assert (resource["capacity_HS06"], "number_logical_cpus" in resource) == (160, False)
    Form(admin_client, PAGE).submit()
    assert "No change is proposed" in admin_client.get(PAGE).text


def test_the_page_is_only_of_ones_own_sites_and_a_viewer_cannot_take(
    slurm, site, client, make_user
):
    keep(slurm, node())
    client.force_login(make_user("CRR editor", only=[]))
    Form(client, f"{PAGE}?site={site.pk}").submit({"take": CORES})
    assert CORES not in client.get(PAGE, {"site": site.pk}).text
    client.force_login(make_user("viewer"))
    form = Form(client, PAGE)
    assert (CORES in form.response.text, form.submit({"take": CORES}).status_code) == (True, 403)
    assert not Resource.objects.exists()


def test_the_command_stores_nothing_until_it_applies(slurm, tmp_path):
    (nodes := tmp_path / "nodes").write_text(node())
    document, said = command("crr_propose", nodes)
    assert document["computingresources"]["farm"]["number_logical_cpus"] == 8
    assert "--apply stores them" in said
    assert Resource.objects.count() == Inventory.objects.count() == 0
    (crr := tmp_path / "crr.json").write_text(json.dumps(document))
    command("crr_validate", crr)
    with pytest.raises(CommandError, match=r"crr\.json: line \d"):
        command("crr_propose", "--apply", tmp_path)
    assert command("crr_propose", "--apply", nodes)[0] == command("crr_export")[0]
    assert Inventory.objects.get().source == slurm
    assert "0 changes made" in command("crr_propose", "--apply")[1]
