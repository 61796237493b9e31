import pytest
from cryptography.fernet import Fernet
from django import forms
from django.db import models
from django.test.utils import isolate_apps

from portal.core.errors import Refusal
from portal.core.fields import EncryptedField
from portal.core.secrets import Secret


@pytest.fixture
def account():
    with isolate_apps("portal.core"):

        class Account(models.Model):  # noqa: DJ008
            password = EncryptedField()

            class Meta:
                app_label = "core"

    return Account(password="hunter2")


def form_for(account, data=None):
    return forms.modelform_factory(type(account), fields=["password"])(data, instance=account)


def test_a_secret_shows_only_when_asked_by_name(account):
    shown = f"{account.password} {account.password!r} {vars(account)} {form_for(account)}"
    assert "hunter2" not in shown
    assert account.password.ciphertext not in shown
    assert account.password.reveal() == "hunter2"


@pytest.mark.parametrize(
    ("data", "stored"),
    [({"password": ""}, "hunter2"), ({"password": " x "}, " x "), ({"password-clear": "on"}, "")],
)
def test_a_form_keeps_replaces_or_removes_a_secret(account, data, stored):
    assert form_for(account, data).is_valid()
    assert account.password.reveal() == stored


def test_an_older_key_still_decrypts_and_a_wrong_one_is_named(settings):
    secret = Secret.encrypt("hunter2")
    new_key = Fernet.generate_key()
    settings.ENCRYPTION_KEYS = [new_key, *settings.ENCRYPTION_KEYS]
    assert secret.reveal() == "hunter2"
    settings.ENCRYPTION_KEYS = [new_key]
    with pytest.raises(Refusal, match="PORTAL_ENCRYPTION_KEYS"):
        secret.reveal()
