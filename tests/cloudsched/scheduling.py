"""What the tests of the scheduler share."""

from django.urls import reverse
from django.utils import timezone

from cloudsched.domain.snapshot import Job
from cloudsched.scheduling import planning
from portal.console.checks.clouds import check_clouds

API = "/api/v1/cloud/"


def findings():
    return {seen.rule: seen for _, seen in check_clouds(None, timezone.now())}


def why(world):
    [answer] = planning.why_waiting(world.group, Job(request_cpus=2))
    return answer["cause"], answer["reason"]


def edit(row, **values):
    row.refresh_from_db()
    vars(row).update(values)
    row.save()


def url(name, *args, **query):
    return reverse(f"admin:cloudsched_{name}", args=args, query=query)


def press(client, name, pk, **values):
    return client.post(url(name, pk), {"_form_submitted": True, **values}, follow=True).text
