"""An edit in the admin that changes sent months is stored only once just that is confirmed."""

from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse

from accounting.apel import foresight
from accounting.corrections.forgetting import forget_jobs
from accounting.models import Benchmark, MappingRule, PublishingSettings, SubmitHostSettings
from portal.core.consequences import Consequence
from portal.core.models import Change, Site, TaskRun
from tests.accounting.corrections.helpers import freeze, page
from tests.accounting.foresight.helpers import (
    APPROVAL,
    BOTH,
    edit,
    effects,
    publish,
    submit,
    waiting,
)
from tests.accounting.publishing.helpers import choose
from tests.accounting.publishing.test_apel_config import CLIENT, PARSER
from tests.core.browsing import Form

EMPTIED = {"2025-09": "work -100.0%, jobs 1 to 0", "2025-10": "work -100.0%, jobs 2 to 0"}
FROM_MID_OCTOBER = {"type": "HEPscore23", "level": "20", "valid_from": "2025-10-15"}


def settings_page(site):
    return page("publishingsettings_change", site.publishing_settings.pk)


def traces():
    return Change.objects.count(), TaskRun.objects.count()


def ask_to_delete(client, rows):
    form = Form(client, page("benchmark_changelist"))
    chosen = {"action": "delete_selected", "_selected_action": [row.pk for row in rows]}
    return form.after(client.post(form.url, chosen))


@pytest.mark.parametrize(
    ("url", "entries", "foreseen"),
    [
        (lambda _: page("benchmark_add"), FROM_MID_OCTOBER, {"2025-10": "work +50.0%"}),
        (settings_page, {"exclude_vos": "atlas"}, EMPTIED),
        (
            lambda _: page("submithostsettings_add"),
            {"submit_host": "ce.example.org", "last_month": "2025-09"},
            {"2025-10": EMPTIED["2025-10"]},
        ),
    ],
)
def test_the_months_that_are_named_are_those_that_then_wait(
    sent, admin_client, url, entries, foreseen
):
    before = traces()
    asked = edit(admin_client, url(sent), **entries)
    assert (effects(asked), waiting(), traces()) == (foreseen, {}, before)
    assert "until you approve" in asked.response.text
    assert asked.submit().status_code == 302
    assert waiting() == foreseen


def test_a_rule_is_confirmed_if_it_changes_jobs_that_are_sent(site, farm, admin_client):
    forget_jobs(site, site.log_sources.get(name="ce"))
    choose(site, send_local_jobs=True, close_after_days=0)
    publish()
    rule = {"field": "user", "fqan": "/cms"}
    assert Form(admin_client, page("mappingrule_add")).submit(rule | {"pattern": "x"}).url
    asked = edit(admin_client, page("mappingrule_add"), pattern="atlas*", **rule)
    assert effects(asked) == dict.fromkeys(
        BOTH, "the same totals, under other VOs, groups or roles"
    )
    assert MappingRule.objects.count() == 1


def test_a_rename_is_confirmed_and_its_trial_leaves_no_message(sent, admin_client):
    url = reverse("admin:core_site_change", args=[sent.pk])
    assert Form(admin_client, url).submit({"description": "Ours"}, follow=True).redirect_chain
    asked = edit(admin_client, url, name="NEW-NAME")
    assert effects(asked) == dict.fromkeys(BOTH, "the same totals, under the new name")
    assert "now redirects" not in asked.response.text
    assert Site.objects.get().name == "EXAMPLE-SITE"
    assert asked.submit(follow=True).text.count("now redirects") == 1
    assert list(waiting()) == BOTH


def test_an_edit_that_alters_no_sent_month_asks_nothing(sent, admin_client):
    adding = Form(admin_client, page("benchmark_add"))
    for entries in ({"valid_from": "2025-10-21"}, {"nodes": "other*"}):
        assert adding.submit(FROM_MID_OCTOBER | entries).status_code == 302
    for entries in ({"exclude_vos": "cms"}, {"first_month": "2025-10"}, {"enabled": None}):
        assert Form(admin_client, settings_page(sent)).submit(entries).status_code == 302
        assert waiting() == {}
    assert Benchmark.objects.count() == 3


def test_undoing_a_change_that_waits_asks_nothing(sent, admin_client):
    choose(sent, exclude_vos="atlas")
    assert Form(admin_client, settings_page(sent)).submit({"grace_hours": "3"}).status_code == 302
    assert Form(admin_client, settings_page(sent)).submit({"exclude_vos": ""}).status_code == 302


def test_opening_months_again_names_the_change_that_then_goes_unapproved(sent, admin_client):
    choose(sent, exclude_vos="atlas")
    asked = edit(admin_client, settings_page(sent), close_after_days="10")
    assert effects(asked) == EMPTIED
    assert "with the next publication" in asked.response.text


def test_a_frozen_month_is_not_named_for_a_benchmark(sent, admin_client):
    freeze(sent, "2025-09")
    choose(sent, enabled=True)
    asked = edit(
        admin_client, page("benchmark_add"), **FROM_MID_OCTOBER | {"valid_from": "2025-01-01"}
    )
    assert effects(asked) == {"2025-10": "work +100.0%"}


def test_job_records_are_said_to_be_held(site, farm, admin_client):
    choose(site, message_format="jobs-v0.4")
    publish()
    asked = edit(admin_client, page("benchmark_add"), **FROM_MID_OCTOBER)
    assert "is held until APEL has cleared it" in asked.response.text


def test_moving_a_benchmark_to_another_site_names_the_months_that_lose_it(
    sent, benchmark, admin_client
):
    other = Site.objects.create(name="OTHER")
    assert (
        effects(edit(admin_client, page("benchmark_change", benchmark.pk), site=other.pk))
        == EMPTIED
    )


@pytest.mark.parametrize("in_bulk", [False, True])
def test_the_page_that_asks_before_a_deletion_names_the_months(
    sent, benchmark, admin_client, in_bulk
):
    url = page("benchmark_delete", benchmark.pk)
    asked = ask_to_delete(admin_client, [benchmark]) if in_bulk else Form(admin_client, url)
    assert effects(asked) == EMPTIED
    assert "jobs 2 to 0" in asked.response.text

    unconfirmed = submit(asked, {"_confirmed": None})
    assert (effects(unconfirmed), Benchmark.objects.count()) == (EMPTIED, 1)
    assert asked.submit().status_code == 302
    assert waiting() == EMPTIED


def test_a_deletion_that_alters_no_sent_month_names_none(sent, admin_client):
    host = SubmitHostSettings.objects.create(site=sent, submit_host="other", held_back=True)
    asked = Form(admin_client, page("submithostsettings_delete", host.pk))
    assert (effects(asked), asked.submit().status_code) == ({}, 302)


def test_another_effect_than_the_one_shown_is_asked_about_again(sent, benchmark, admin_client):
    asked = edit(admin_client, page("benchmark_add"), **FROM_MID_OCTOBER)
    Benchmark.objects.create(site=sent, type="HEPscore23", level=4, valid_from=date(2025, 10, 1))
    again = submit(asked)
    assert (effects(again), Benchmark.objects.count()) == ({"2025-10": "work +20.0%"}, 2)
    assert "has changed since you were asked" in again.response.text
    assert again.submit().status_code == 302


def test_a_confirmation_is_not_saved_over_another_edit(sent, admin_client):
    asked = edit(admin_client, settings_page(sent), exclude_vos="atlas")
    choose(sent, grace_hours=1)
    assert asked.submit().context["is_stale"]
    assert PublishingSettings.objects.get().exclude_vos == ""


def test_a_confirmation_that_is_sent_twice_acts_once(sent, admin_client):
    asked = edit(admin_client, page("benchmark_add"), **FROM_MID_OCTOBER)
    assert [asked.submit().status_code for _ in range(2)] == [302, 302]
    assert Benchmark.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_no_month_is_added_up_within_a_transaction(sent, benchmark, admin_client, monkeypatch):
    effect, seen = foresight.effect, set()
    monkeypatch.setattr(
        foresight, "effect", lambda *given: seen.add(connection.in_atomic_block) or effect(*given)
    )
    edit(admin_client, page("benchmark_add"), **FROM_MID_OCTOBER).submit()
    ask_to_delete(admin_client, [benchmark]).submit()
    assert (seen, Benchmark.objects.count()) == ({False}, 1)


def test_a_second_import_from_apel_is_previewed_if_it_changes_sent_months(
    sent, admin_client, data_dir
):
    def upload(level):
        client = CLIENT.replace("ce01.example.org:8443/cream-lsf-grid", "ce.example.org")
        parser = PARSER.replace("/var/log", str(data_dir / "logs"))
        files = {"client": client.replace("12.5", level), "parser": parser}
        form = Form(admin_client, page("publishingsettings_import"))
        return submit(form, {k: SimpleUploadedFile(k, v.encode()) for k, v in files.items()})

    asked = upload("15")
    assert [list(each.effects) for each in asked.response.context["preview"]] == [BOTH]
    assert Benchmark.objects.count() == 1
    assert asked.submit().status_code == 302
    assert list(waiting()) == BOTH
    assert upload("15").response.status_code == 302


def test_a_first_month_names_the_sent_months_that_it_changes(sent, admin_client):
    SubmitHostSettings.objects.create(site=sent, submit_host="other", first_month=date(2025, 1, 1))
    asked = edit(admin_client, page("publishingsettings_first_month"), first_month="2025-10")
    assert asked.response.context["preview"].warnings[0] == (
        "This changes 1 closed month that EXAMPLE-SITE has sent: "
        f"2025-09 (work -100.0%, jobs 1 to 0). {APPROVAL}"
    )
    assert PublishingSettings.objects.get().first_month == date(2000, 1, 1)


def test_retiring_a_ce_names_the_sent_months_that_lose_it(sent, admin_client):
    asked = edit(
        admin_client, page("submithostsettings_retire"), ce="ce.example.org", last_month="2025-09"
    )
    assert (
        f"2025-10 ({EMPTIED['2025-10']}). {APPROVAL}"
        in asked.response.context["preview"].warnings[0]
    )
    assert not SubmitHostSettings.objects.exists()


def test_months_with_the_same_effect_share_it_in_a_sentence():
    named = {"2025-01": "work +5%", "2025-02": "jobs 1 to 2", "2025-03": "work +5%"}
    assert str(Consequence("These", named, "So.")) == (
        "These: 2025-01, 2025-03 (each: work +5%); 2025-02 (jobs 1 to 2). So."
    )
