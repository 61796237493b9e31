"""Searches and lists whose every word or item costs the database something."""

import pytest

from cloudsched.models import Group
from portal.configuration.applying import apply_configuration
from portal.core.errors import Refusal

WORDS = " ".join(map(str, range(1000)))
CAUSE = "Search for at most 300 characters."


def test_a_long_search_is_refused_in_the_admin_and_the_api(site, admin_client, api):
    page = admin_client.get("/admin/core/site/", {"q": WORDS})
    assert CAUSE in page.text
    assert not page.context["cl"].result_count
    reply = api.get("/api/v1/sites/", {"search": WORDS})
    assert (reply.status_code, reply.data["detail"]) == (400, CAUSE)


def test_a_long_list_is_refused_in_the_api(api):
    alias = {"group": Group.objects.create(name="atlas").pk, "name": "all", "clouds": [1] * 10_001}
    reply = api.post("/api/v1/cloud/aliases/", alias, format="json")
    assert reply.data["errors"] == {"clouds": ["Give at most 10,000 items."]}


def test_a_list_counts_each_time_that_the_configuration_file_uses_it(db):
    aliases = ", ".join(f"{{name: a{n}, clouds: *all}}" for n in range(11))
    text = f"x-all: &all [{'north, ' * 1000}]\ncloud_groups: [{{name: g, aliases: [{aliases}]}}]"
    with pytest.raises(Refusal, match=r"aliases\[a10\]: clouds: .* more than 10,000 objects"):
        apply_configuration("portal.yaml", text.encode())
