"""Lets imports and commands refuse a row in the words that the admin and the API use."""

from collections.abc import Collection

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
