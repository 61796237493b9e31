"""What the tests of polling share."""

from datetime import timedelta

from django.utils import timezone

from cloudsched.models import Cloud, Group, Poll
from cloudsched.polling.polls import poll_all
from tests.cloudsched.nova_stand_in import SECRET


def add_cloud(url, name="nova", group="atlas", **values):
    login = {"authurl": url, "username": "robot", "project": name, "password": SECRET}
    owner, _ = Group.objects.get_or_create(name=group)
    return Cloud.objects.create(group=owner, name=name, **login | values)


def poll():
    return list(poll_all())


def let_pass(seconds):
    """Make every poll's record that much older."""
    delta = timedelta(seconds=seconds)
    for row in Poll.objects.all():
        row.read_at = {part: time - seconds for part, time in row.read_at.items()}
        row.due_at -= delta
        row.succeeded_at = row.succeeded_at and row.succeeded_at - delta
        row.save()
    for cloud in Cloud.objects.exclude(polled_at=None):
        Cloud.objects.filter(pk=cloud.pk).update(polled_at=cloud.polled_at - delta)


def ago(**span):
    return timezone.now() - timedelta(**span)
