import pytest
from django.core.management import CommandError, call_command

from cloudsched.models import Group

pytestmark = pytest.mark.postgresql


def test_after_rotation_the_old_key_can_go(db, settings):
    Group.objects.create(name="atlas", worker_key="key", htcondor_token="token")
    new_key = call_command("rotate_keys", "--generate")
    settings.ENCRYPTION_KEYS = [new_key, *settings.ENCRYPTION_KEYS]
    assert call_command("rotate_keys") == "Secrets encrypted with the first key: 2."
    settings.ENCRYPTION_KEYS = [new_key]
    group = Group.objects.get()
    assert (group.worker_key.reveal(), group.htcondor_token.reveal()) == ("key", "token")
    assert not group.worker_cert


def test_a_secret_under_a_lost_key_is_named_and_nothing_changes(db, settings):
    Group.objects.create(name="lost", worker_key="key")
    settings.ENCRYPTION_KEYS = [call_command("rotate_keys", "--generate")]
    readable = Group.objects.create(name="atlas", worker_key="key")
    with pytest.raises(CommandError, match="cloud group lost, worker key"):
        call_command("rotate_keys")
    assert Group.objects.get(name="atlas").worker_key == readable.worker_key
