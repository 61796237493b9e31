"""Collection between two real portals, each with a data folder of its own."""

import json
from pathlib import Path

import pytest

from tests.federations.remote import crr
from tests.processes import Portal, wait_until

pytestmark = pytest.mark.system

HISTORY = Path(__file__).parent / "cases" / "pledge-year" / "history.msg"
PLEDGES = "pledges: [{vo: atlas, year: 2025, first_month: 4, power: 100}]"
FIRST_RUN = "SELECT result FROM core_taskrun WHERE task = 'federations.collect_site'"
MAKE_TOKEN = """
user = User.objects.create(username="federation", is_limited=True)
user.groups.add(Role.objects.get(name="viewer"))
Site.objects.get(name="SITE-A").operators.add(user)
token = Token(user=user, label="federation", is_read_only=True)
print(token.generate_key())
token.save()
"""


def run_on(portal, command, text):
    (file := portal.folder / "input").write_text(text)
    portal.run(command, file)


def test_another_portals_resources_and_usage_agree_with_its_own_report(tmp_path):
    with Portal(tmp_path / "member").migrated().serving("web") as member:
        run_on(member, "crr_import", json.dumps(crr("SITE-A")))
        run_on(member, "config_apply", f"sites: [{{name: SITE-A, {PLEDGES}}}]")
        member.run("accounting_import_summaries", HISTORY)
        own = json.loads(
            member.run("pledge_report", "--site=SITE-A", "--year=2025", "--format=json")
        )

        settings = {
            "PORTAL_CRR_IMPORT_HOSTS": f"127.0.0.1:{member.port}",
            "MEMBER_TOKEN": member.python(MAKE_TOKEN),
            "no_proxy": "*",
        }
        site = (
            f"{{name: SITE-A, crr_url: '{member.url}/crr/SITE-A.json', "
            f"portal_url: '{member.url}', token: {{env: MEMBER_TOKEN}}}}"
        )
        with Portal(tmp_path / "coordinator", **settings).migrated().serving() as coordinator:
            federation = f"{{name: T2, is_public: true, {PLEDGES}, collected_sites: [{site}]}}"
            run_on(coordinator, "config_apply", f"federations: [{federation}]")
            assert wait_until(lambda: coordinator.sql(FIRST_RUN)) == "Downloads: 2 good, 0 failed."
            coordinator.run("federation_collect")  # conditional, this time

            assert coordinator.api("get", "pledges/report/?federation=1&year=2025")["rows"] == own
            (row,) = coordinator.api("get", "federations/1/overview/?year=2025")
            assert (row["resources"], row["findings"]) == (["farm"], [])
            assert row["shares"][0]["percent_of_own_pledge"] == pytest.approx(
                100 * 110_400 / 876_000
            )
            page = coordinator.logged_in().get(
                f"{coordinator.url}/admin/federations/federation/1/overview/?year=2025"
            )
            assert "110,400" in page.text
            merged = coordinator.get("/federations/T2.json").json()
            assert merged == member.get("/crr/SITE-A.json").json()
