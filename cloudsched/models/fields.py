"""The kinds of field that the cloud models repeat, with the limits of the snapshot format."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from cloudsched.domain import rules
from cloudsched.domain.boot_volume import BootVolume
from cloudsched.domain.snapshot import MAX_NUMBER, MAX_TEXT
from portal.core.validation import as_validation_error

AT_MOST = MaxValueValidator(MAX_NUMBER)  # PostgreSQL's limit, which SQLite lacks


def text(help_text: str, label: str | None = None, **options: Any) -> models.CharField[str, str]:
    options.setdefault("max_length", MAX_TEXT)
    return models.CharField(label, help_text=help_text, **options)


def optional_text(
    help_text: str = "", label: str | None = None, **options: Any
) -> models.CharField[str, str]:
    return text(help_text, label, blank=True, **options)


def optional_amount(
    help_text: str, label: str | None = None
) -> models.PositiveIntegerField[int | None, int | None]:
    return models.PositiveIntegerField(
        label, null=True, blank=True, validators=[AT_MOST], help_text=help_text
    )


def amount(
    help_text: str = "", label: str | None = None, default: int = 0
) -> models.PositiveIntegerField[int, int]:
    return models.PositiveIntegerField(
        label, default=default, validators=[AT_MOST], help_text=help_text
    )


def priority(help_text: str) -> models.IntegerField[int, int]:
    limits = [MinValueValidator(-MAX_NUMBER - 1), AT_MOST]
    return models.IntegerField(default=0, validators=limits, help_text=help_text)


def names(help_text: str) -> models.JSONField:
    return models.JSONField(
        default=list, blank=True, validators=[validate_names], help_text=help_text
    )


def unique_name(owner: str, noun: str, name: str, **options: Any) -> models.UniqueConstraint:
    """Make the constraint that no two rows of one group or cloud have the same name."""
    message = f"The {owner} has {noun} of this name already."
    return models.UniqueConstraint(
        fields=[owner, "name"], name=name, violation_error_message=message, **options
    )


def validate_authurl(value: str) -> None:
    with as_validation_error():
        rules.endpoint(value)


def validate_boot_volume(value: str) -> None:
    with as_validation_error():
        BootVolume.read(value)


def validate_names(value: object) -> None:
    if not isinstance(value, list) or not all(
        isinstance(name, str) and 0 < len(name) <= MAX_TEXT for name in value
    ):
        raise ValidationError(f"Enter a list of names, each of 1 to {MAX_TEXT} characters.")
