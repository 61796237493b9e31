"""The pledge report by quarter, and the months that a pledge may have."""

from datetime import UTC, date, datetime

import pytest
from django.urls import reverse

from portal.configuration.applying import apply_configuration
from portal.core.errors import Refusal
from portal.core.models import VO
from portal.federations.domain.pledges import Promise, Work, pledge_year
from tests.accounting.questions.helpers import picked, rows_of


def test_a_quarter_adds_up_its_months_that_are_in_the_year():
    work = [Work(date(2025, month, 1), "atlas", 100, 0, {"held": 1}, 0) for month in range(1, 6)]
    now = datetime(2025, 5, 2, tzinfo=UTC)
    [year] = pledge_year(2025, [Promise("atlas", 2025, 2, 10, "HEPSPEC")], work, now)
    assert [
        (q.quarter, q.own.pledged_hours, q.own.delivered_hours, q.own.unsent_hours, q.is_over)
        for q in year.quarters
    ] == [("2025-Q1", 59 * 240, 200, 2, True), ("2025-Q2", 31 * 240, 200, 2, False)]


def configure(*pledges):
    apply_configuration(
        "a", f"sites: [{{name: EXAMPLE-SITE, pledges: [{', '.join(pledges)}]}}]".encode()
    )


def test_the_command_the_api_and_the_page_give_quarters(site, api, admin_client):
    configure("{vo: atlas, year: 2024, power: 100}")
    rows = rows_of("pledge_report", "--year=2024", "--by=quarter")
    assert picked(rows, "quarter", "pledged_hours")[::3] == [
        ("2024-Q2", 218_400),
        ("2025-Q1", 216_000),
    ]
    asked = {"year": 2024, "by": "quarter"}
    url = reverse("api:pledge-report")
    assert api.get(url, asked | {"site": site.pk}).json()["rows"] == rows
    assert "2025-Q1" in admin_client.get(reverse("admin:federations_pledge_report"), asked).text


def test_a_stored_pledge_keeps_its_month_and_no_month_is_pledged_twice(site, api):
    configure("{vo: atlas, year: 2025, first_month: 1, power: 1}")
    configure("{vo: atlas, year: 2025, power: 2}")
    assert site.pledges.values_list("first_month", "power").get() == (1, 2)
    with pytest.raises(Refusal, match="overlaps the pledge to atlas for January 2025"):
        configure("{vo: atlas, year: 2024, power: 1}")
    later = {"site": site.pk, "vo": VO.objects.get().pk, "year": 2026, "power": 1}
    assert api.post(reverse("api:pledge-list"), later).json()["first_month"] == 4


def test_all_years_can_be_moved_at_once_and_a_stored_overlap_stops_no_other_edit(site):
    for month in (1, 4):
        configure(
            *(
                f"{{vo: atlas, year: {y}, first_month: {month}, power: 1}}"
                for y in (2024, 2025, 2026)
            )
        )
    site.pledges.filter(year=2026).update(first_month=1)
    configure("{vo: atlas, year: 2026, power: 2}")
    assert sorted(site.pledges.values_list("first_month", "power")) == [(1, 2), (4, 1), (4, 1)]
