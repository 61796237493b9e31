"""Lets imports, commands, the admin and the API refuse a row in the same words."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model

from portal.core.errors import Refusal


def validate(
    row: Model, place: str, *, exclude: Collection[str] = (), constraints: bool = True
) -> None:
    """Run the model's own rules, and refuse with each fault under `place` and its field."""
    try:
        row.full_clean(exclude, validate_unique=constraints, validate_constraints=constraints)
    except ValidationError as error:
        raise Refusal(
            *(
                f"{place}: {message}" if name == NON_FIELD_ERRORS else f"{place}: {name}: {message}"
                for name, messages in error.message_dict.items()
                for message in messages
            )
        ) from None


@contextmanager
def as_validation_error(field: str = "") -> Iterator[None]:
    """Turn a domain rule's refusal into the error that a form or a model's `clean` must raise."""
    try:
        yield
    except Refusal as refusal:
        faults = list(refusal.faults)
        raise ValidationError({field: faults} if field else faults) from None
