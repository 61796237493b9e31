import pytest

from accounting.apel.publishing import publish_site
from accounting.apel.sending import send_outbox
from accounting.models import Job, Summary
from portal.console.demo.sample_logs import ce_line
from tests.accounting.ingest.helpers import DAY, OCTOBER, one_job
from tests.accounting.publishing.helpers import choose, load, october, outbox_texts, run

pytestmark = pytest.mark.postgresql


@pytest.fixture
def month(site):
    load(one_job(id=1), one_job(id=2, ce=None), one_job(id=3, vo="ops", ended=OCTOBER + 3 * DAY))
    return october()


def route(month, name):
    return f"/api/v1/accounting/months/{month.pk}/{name}/"


def page(month, name):
    return f"/admin/accounting/month/{month.pk}/{name}/"


def test_jobs_are_followed_from_the_logs_to_apel(site, month, api, server):
    def steps():
        books = api.get(route(month, "reconciliation")).json()
        counts = [books[name] for name in ("stored", "summarised", "to_send", "published", "sent")]
        return counts, books["discrepancies"]

    assert steps() == ([3, 3, 2, 0, 0], ["2 jobs are to be sent and 0 published."])
    publish_site(site)
    assert steps() == ([3, 3, 2, 2, 0], ["2 jobs are published and 0 sent."])
    server.drain()
    send_outbox()
    assert steps() == ([3, 3, 2, 2, 2], [])
    load(benchmark="HEPscore23=11")
    assert steps()[1] == ["The month or its settings have changed since it was last published."]
    publish_site(site)
    Summary.objects.filter(infrastructure="local").delete()
    assert steps()[1] == ["3 jobs are stored and 2 summarised."]


def test_gaps_in_either_log_show(site, month, api, admin_client, data_dir):
    (data_dir / "logs" / "blahp.log").write_text(ce_line(one_job(id=9)))
    load()
    choose(site, exclude_vos="ops")
    books = api.get(route(month, "reconciliation")).json()
    assert books["held"] == {"local jobs are not sent": 1, "the VO is not sent": 1}
    assert books["unmatched_ce_records"] == 1
    assert books["days_with_no_jobs"][:3] == ["2025-10-01", "2025-10-03", "2025-10-05"]
    assert "1, 3, 5, 6" in admin_client.get(page(month, "change")).text


def test_each_day_of_job_records_says_when_it_last_went(site, month, api):
    choose(site, message_format="jobs-v0.4")
    [first] = publish_site(site)
    load(one_job(id=4))
    [second] = publish_site(site)
    days = api.get(route(month, "reconciliation")).data["days"]
    assert [day["published_at"] for day in days if day["jobs"]] == [
        each.published_at.isoformat().replace("+00:00", "Z") for each in (second, first)
    ]


def test_a_jobs_page_says_when_it_last_went_or_why_not(site, month, admin_client):
    def shown(job_id):
        job = Job.objects.get(job_id=job_id)
        return admin_client.get(f"/admin/accounting/job/{job.pk}/change/").text

    assert "Not yet." in shown(1)
    [publication] = publish_site(site)
    assert f"{publication.published_at:%Y-%m-%d %H:%M} UTC." in shown(1)
    assert "Left out: local jobs are not sent." in shown(2)
    load(one_job(id=4))
    assert "if it had been read by then" in shown(4)


def test_a_preview_shows_the_exact_messages_and_what_differs(
    site, month, api, admin_client, server
):
    publish_site(site)
    server.drain()
    assert api.get(route(month, "preview")).json()["message"] is None
    assert api.get(route(month, "preview"), {"again": True}).json()["message"]["records"] == 2
    choose(site, exclude_vos="ops")
    load(one_job(id=4))

    first, second = (api.get(route(month, "preview"), {"message": n}).json() for n in (1, 2))
    assert "Withdrawn" in admin_client.get(page(month, "preview")).text

    publish_site(site)
    assert [first["message"]["text"], second["message"]["text"]] == outbox_texts()
    assert (first["has_next_message"], second["has_next_message"]) == (True, False)
    for name in "totals", "changes":
        assert {
            row["after"]["VO"]: (row["before"]["NumberOfJobs"], row["after"]["NumberOfJobs"])
            for row in first[name]
        } == {"atlas": (1, 2), "ops": (1, 0)}


def test_dns_need_the_personal_data_permission(site, month, make_user, api_as, client):
    [publication] = publish_site(site)
    message = f"/admin/accounting/outboxmessage/{publication.messages.last().pk}/change/"
    for role, allowed in ("viewer", False), ("accountant", True):
        user = make_user(role)
        client.force_login(user)
        status = 200 if allowed else 403
        assert api_as(user).get(route(month, "preview")).status_code == status
        assert client.get(page(month, "preview")).status_code == status
        assert ("CN=" in client.get(message).text) is allowed
        assert "CN=" not in api_as(user).get("/api/v1/accounting/publications/").text


def test_only_the_sites_own_accountant_can_publish(site, month, make_user, api_as, run_tasks):
    def publish(user):
        return api_as(user).post(route(month, "publish")).status_code

    assert publish(make_user("viewer")) == 403
    assert publish(make_user("accountant", only=[])) == 404
    assert publish(make_user("accountant", only=[site])) == 202
    assert run_tasks()[-1].result == "Published 2025-10 (2 jobs)."


def test_the_api_publishes_what_is_due_and_takes_it_back(site, month, api, run_tasks):
    assert api.post("/api/v1/accounting/months/publish-due/").status_code == 202
    run_tasks()
    [row] = api.get("/api/v1/accounting/months/", {"month": "2025-10"}).data["results"]
    assert (row["summarised"], row["published"], row["sent"]) == (3, 2, 0)
    assert api.post(route(month, "take-back")).status_code == 204
    assert outbox_texts() == []
    settings = f"/api/v1/accounting/publishing-settings/{site.publishing_settings.pk}/"
    reply = api.patch(settings, {"first_month": "2025-11"})
    assert reply.data["first_month"] == "2025-11-01"
    assert "first month to publish is 2025-11" in api.post(route(month, "publish")).data["detail"]


@pytest.mark.parametrize("button", ["{pk}/publish_again", "publish_due"])
def test_the_admin_publishes_once_it_is_confirmed(month, admin_client, run_tasks, button):
    url = f"/admin/accounting/month/{button.format(pk=month.pk)}/"
    admin_client.get(url)
    run_tasks()
    assert outbox_texts() == []
    admin_client.post(url, {"_form_submitted": "true"})
    run_tasks()
    assert len(outbox_texts()) == 2


def test_the_page_is_not_green_while_reported_summaries_differ(
    site, month, admin_client, apel, tmp_path
):
    publish_site(site)
    (tmp_path / "reported").write_text(outbox_texts()[0])
    run("accounting_import_summaries", str(tmp_path / "reported"))
    for says, does_not in ("Every job is either", "differs from"), ("differs from", "Every job is"):
        apel.take_outbox()
        send_outbox()
        shown = admin_client.get(page(month, "change")).text
        assert (says in shown, does_not in shown) == (True, False)
        load(one_job(id=4))
        publish_site(site)
