"""A benchmark that sent months use gets another level: new hardware, or a mistake?"""

from datetime import date

import pytest
from django.contrib.auth.models import Permission

from accounting.models import Benchmark
from accounting.summaries.new_hardware import successor
from portal.core.errors import Refusal
from tests.accounting.corrections.helpers import page
from tests.accounting.foresight.helpers import BOTH, edit, effects, submit, waiting

RAISED = dict.fromkeys(BOTH, "work +60.0%")
NOVEMBER = date(2025, 11, 1)


@pytest.fixture
def change(benchmark, admin_client):
    url = page("benchmark_change", benchmark.pk)
    return lambda **entries: edit(admin_client, url, **{"level": "16"} | entries)


def stored():
    return list(Benchmark.objects.order_by("pk").values_list("level", "valid_from", "valid_until"))


def errors(form):
    return str(form.response.context["question"].errors)


@pytest.mark.parametrize("entries", [{}, {"level": "10", "type": "HEPSPEC"}])
def test_it_asks_with_no_answer_chosen_and_takes_none_for_granted(sent, change, entries):
    asked = change(**entries)
    assert ("reason" in asked.values, list(effects(asked))) == (False, BOTH)
    assert "Choose one." in errors(submit(asked))
    assert stored() == [(10, None, None)]


def test_a_level_that_was_always_wrong_changes_the_months_that_were_shown(sent, change):
    asked = change()
    assert asked.submit({"reason": "mistake"}).status_code == 302
    assert (stored(), effects(asked), waiting()) == ([(16, None, None)], RAISED, RAISED)


def test_new_hardware_adds_a_dated_benchmark_once_and_changes_no_sent_month(
    sent, benchmark, change
):
    benchmark.valid_until = end = date(2026, 6, 30)
    benchmark.save()
    asked, answer = change(), {"reason": "hardware", "changed_on": "2025-11-01"}
    assert "Earlier jobs keep HEPscore23 10." in asked.submit(answer, follow=True).text
    assert asked.submit(answer).status_code == 302
    assert (stored(), waiting()) == ([(10, None, end), (16, NOVEMBER, end)], {})


def test_a_date_within_a_sent_month_is_confirmed_for_that_month(sent, change):
    again = submit(change(), {"reason": "hardware", "changed_on": "2025-10-15"})
    assert (effects(again), len(stored())) == ({"2025-10": "work +30.0%"}, 1)
    assert "Save HEPscore23 16 from 2025-10-15?" in again.response.text
    assert "since you were asked" not in again.response.text
    assert again.submit().status_code == 302
    assert waiting() == {"2025-10": "work +30.0%"}


def test_a_start_that_was_typed_with_the_level_is_offered_as_the_date(sent, change):
    asked = change(valid_from="2025-11-01")
    assert asked.submit({"reason": "hardware"}).status_code == 302
    assert stored() == [(10, None, None), (16, NOVEMBER, None)]


def test_an_answer_that_does_not_fit_stores_nothing(sent, change):
    asked = change()
    faults = {
        "Give the first day": {"reason": "hardware"},
        "YYYY-MM-DD": {"reason": "hardware", "changed_on": "soon"},
        "Leave this empty": {"reason": "mistake", "changed_on": "2025-11-01"},
        "which jobs": {"reason": "hardware", "changed_on": "2025-11-01", "queue": "long"},
    }
    for fault, answer in faults.items():
        assert fault in errors(submit(asked, answer))
    assert stored() == [(10, None, None)]


def test_a_user_who_may_not_add_benchmarks_adds_none(sent, benchmark, make_user, client):
    user = make_user()
    user.is_staff = True
    user.save()
    user.user_permissions.set(Permission.objects.filter(codename="change_benchmark"))
    client.force_login(user)
    asked = edit(client, page("benchmark_change", benchmark.pk), level="16")
    assert "roles" in errors(submit(asked, {"reason": "hardware", "changed_on": "2025-11-01"}))


def test_a_benchmark_that_no_sent_job_uses_just_changes(sent, change):
    Benchmark.objects.create(site=sent, type="HEPscore23", level=10, queue="grid")
    assert change().response.status_code == 302


@pytest.mark.parametrize(
    ("own", "other", "fault"),
    [
        ({"valid_from": NOVEMBER}, None, "give a later day"),
        ({"valid_until": date(2025, 10, 31)}, None, "ends on 2025-10-31"),
        ({}, {"valid_from": date(2025, 6, 1)}, "since 2025-06-01. Change that one"),
        ({}, {"valid_from": NOVEMBER}, "since 2025-11-01. Change that one"),
        ({}, {"valid_from": date(2025, 6, 1), "valid_until": date(2025, 10, 31)}, None),
        ({}, {"valid_from": date(2026, 1, 1)}, None),
        ({}, {"nodes": "wn1"}, None),
        ({"nodes": "wn[1-9]"}, {"nodes": "wn[1-2]"}, r"nodes wn\[1-2\] would lose"),
        ({"nodes": "wn*"}, {"nodes": "wn1*"}, "would lose"),
        ({"nodes": "wn[1-9]"}, {"nodes": "wn[1-2]", "valid_from": NOVEMBER}, None),
        ({"nodes": "wn[1-9]"}, {"nodes": "gpu[1-2]"}, None),
    ],
)
def test_the_dated_benchmark_takes_only_the_old_ones_jobs(site, own, other, fault):
    old = Benchmark.objects.create(site=site, type="HEPscore23", level=10, **own)
    if other:
        Benchmark.objects.create(site=site, type="HEPscore23", level=12, **other)
    if fault:
        with pytest.raises(Refusal, match=fault):
            successor(old, old, NOVEMBER)
    else:
        assert successor(old, old, NOVEMBER).period == old.period._replace(valid_from=NOVEMBER)
