"""Stored secrets, wherever in the portal they are."""

from collections.abc import Iterator

from django.apps import apps
from django.db import models, transaction

from portal.core.errors import Refusal
from portal.core.fields import EncryptedField
from portal.core.secrets import Secret


@transaction.atomic
def reencrypt_secrets() -> int:
    """Encrypt every secret with the first key, or none if one cannot be read. Returns how many."""
    if faults := unreadable_secrets():
        raise Refusal(*faults)
    count = 0
    for row, field in _stored_secrets():
        # Of this and an operator's new secret, saved meanwhile, the operator's stays.
        secret: Secret = getattr(row, field.name)
        unchanged = type(row)._base_manager.filter(pk=row.pk, **{field.name: secret})
        count += unchanged.update(**{field.name: Secret.encrypt(secret.reveal())})
    return count


def unreadable_secrets() -> list[str]:
    """A sentence for each secret that none of the portal's keys decrypts."""
    faults = []
    for row, field in _stored_secrets():
        try:
            getattr(row, field.name).reveal()
        except Refusal as refusal:
            faults.append(f"{row._meta.verbose_name} {row}, {field.verbose_name}: {refusal}")
    return faults


def _stored_secrets() -> Iterator[tuple[models.Model, EncryptedField]]:
    for model in apps.get_models():
        for field in model._meta.local_fields:
            if isinstance(field, EncryptedField):
                for row in model._base_manager.exclude(**{field.name: ""}):
                    yield row, field
