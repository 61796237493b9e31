import time
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from portal.core import downloads
from portal.core.models import Site
from portal.federations.models import CollectedCrr, CollectedSite, CollectedUsage, CollectedWork
from portal.federations.services.collecting import collect
from portal.federations.services.report import pledge_report
from tests.federations.helpers import found, pledge
from tests.federations.remote import TOKEN, crr, usage

RULES = ("collected_crr", "collected_usage")
SCRIPT = "<script>alert(1)"


def collect_all():
    return collect(CollectedSite.objects.all())


def status(code, **headers):
    return lambda handler: handler.begin(code, **headers)


def test_a_new_site_is_collected_at_once_and_then_only_if_it_has_changed(
    federation, remote, run_tasks
):
    remote.join(federation)
    run_tasks()
    assert CollectedCrr.objects.get().capacity_hs06 == 1200
    assert CollectedWork.objects.get().delivered_hours == 36_000
    assert set(remote.answered) == {(200, None), (200, f"Bearer {TOKEN}")}
    assert list(Site.objects.values_list("name", flat=True)) == ["EXAMPLE-SITE"]

    remote.answered.clear()
    remote.usage = usage(month="2026-05")
    assert str(collect_all()) == "Downloads: 2 good, 0 failed."
    assert set(remote.answered) == {(304, None), (200, f"Bearer {TOKEN}")}
    assert (CollectedWork.objects.get().month.month, found(*RULES)) == (5, [])


@pytest.mark.parametrize(
    ("part", "answer", "cause"),
    [
        ("crr", status(500), "status 500"),
        ("crr", b"<html>" + SCRIPT.encode(), "JSON"),
        ("crr", crr(capacity_HS06=f"{SCRIPT}\0"), "is not a number"),
        ("crr", crr(site="EXAMPLE-SITE"), "no resource of FAR. It has those of EXAMPLE-SITE."),
        ("crr", status(302, Location="http://localhost:9/"), "not in PORTAL_CRR_IMPORT_HOSTS"),
        pytest.param("crr", b" " * 5_000_001, "larger than 5 MB", id="large"),
        ("usage", status(401), "status 401"),
        ("usage", b"<html>", "not a Site Portal's usage"),
        pytest.param("usage", b"[" * 100_000, "not a Site Portal's usage", id="deep"),
        ("usage", usage(delivered_hours=-1), "work.0.delivered_hours"),
        ("usage", usage(delivered_hours=float("nan")), "work.0.delivered_hours"),
        ("usage", usage(month="2026-13"), "work.0.month"),
        ("usage", usage(vo="a\0"), "work.0.vo"),
        ("usage", usage(unsent_hours=dict.fromkeys(map(str, range(21)), 1)), "20 reasons"),
        ("usage", usage(site=SCRIPT), "not of FAR"),
        ("usage", usage() | {"work": usage()["work"] + usage(vo="ATLAS")["work"]}, "twice"),
    ],
)
def test_a_bad_answer_is_that_sites_finding_and_the_last_good_data_stays(
    federation, remote, admin_client, part, answer, cause
):
    remote.join(federation)
    collect_all()
    good = getattr(remote, part)
    setattr(remote, part, answer)
    assert len(collect_all().faults) == 1

    (finding,) = found(*RULES)
    assert (finding.rule, finding.subject) == (f"collected_{part}", "FAR")
    assert cause in finding.evidence
    assert CollectedCrr.objects.get().capacity_hs06 == 1200
    assert CollectedWork.objects.get().delivered_hours == 36_000
    page = admin_client.get(reverse("admin:federations_federation_overview", args=[federation.pk]))
    assert "1 open" in page.text
    assert SCRIPT not in page.text

    setattr(remote, part, good)
    collect_all()
    assert found(*RULES) == []


@pytest.mark.parametrize("drips", [False, True])
def test_a_hung_site_delays_no_other(federation, start_remote, monkeypatch, drips):
    def hang(handler):
        while not handler.server.stopping.wait(0.05):
            handler.wfile.write(b"H" * drips)

    monkeypatch.setattr(downloads, "MAX_SECONDS", 1)
    hung, sound = start_remote(), start_remote()
    hung.crr = hang
    for name in ("A", "B", "C"):
        hung.join(federation, name, portal_url="")
    sound.join(federation, portal_url="")
    faults = collect_all().faults
    assert [fault.endswith("no whole answer within 1 seconds.") for fault in faults] == [True] * 3
    assert CollectedCrr.objects.earliest("pk").site.name == "FAR"


def test_a_host_that_is_not_allowed_is_not_asked(federation, remote, settings):
    settings.CRR_IMPORT_HOSTS = []
    remote.join(federation)
    with pytest.raises(CommandError, match="is not in PORTAL_CRR_IMPORT_HOSTS; add it there"):
        call_command("federation_collect", federation="xx-t2")
    assert remote.answered == []


def test_the_token_does_not_follow_a_redirect_to_another_host(federation, start_remote):
    first, second = start_remote(), start_remote()
    first.usage = lambda handler: handler.begin(302, Location=second.url + handler.path)
    first.join(federation)
    collect_all()
    assert second.answered == [(200, None)]


@pytest.mark.parametrize(("days", "findings"), [(6, 0), (8, 1)])
def test_a_file_that_was_published_long_ago_is_stale(federation, remote, days, findings):
    remote.crr = crr(publication_time=int(time.time()) - days * 86_400)
    remote.join(federation)
    collect_all()
    assert len(found(*RULES)) == findings


def test_the_report_says_whose_work_it_lacks(federation, remote):
    year = timezone.now().year
    pledge(federation, 100, year, first_month=1)
    remote.join(federation)
    remote.join(federation, "BARE", portal_url="")
    collect_all()
    long_ago = timezone.now() - timedelta(days=2)
    CollectedUsage.objects.update(collected_at=long_ago)
    assert pledge_report(federation, year).warnings == [
        "No usage has been collected from BARE, so its work is not counted.",
        f"The work of FAR is known up to {long_ago:%Y-%m-%d} only.",
    ]


def test_usage_goes_with_the_portals_address(federation, remote):
    site = remote.join(federation)
    collect_all()
    site.portal_url = ""
    site.save()
    assert not CollectedWork.objects.exists()


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"portal_url": "https://127.0.0.1:9"}, "enter the token again"),
        ({"portal_url": "http://portal.example.org", "token": "new"}, "starts with https://"),
        ({"token": ""}, "only to a token"),
        ({"token": "two words"}, "one word"),
        ({"crr_url": "file:///crr.json"}, "Give a whole URL"),
        ({"crr_url": "https://a:b@example.org/"}, "cannot hold a user name"),
        ({"name": "example-site"}, "a site of this name already"),
    ],
)
def test_a_collected_site_is_checked(federation, remote, change, fault):
    site = remote.join(federation)
    for name, value in change.items():
        setattr(site, name, value)
    with pytest.raises(ValidationError, match=fault):
        site.full_clean()
