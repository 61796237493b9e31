"""The tables of other apps that an erasure in accounting must reach."""

from typing import Any

from django.db.models import Model, Q, QuerySet

from portal.core.models import visible_to_actor

# Each has a field `user`. An app adds its own when it is loaded.
NAME_USERS: list[type[Model]] = []


def rows_that_name(user: str) -> list[QuerySet[Any]]:
    theirs = Q(user=user) | Q(user__startswith=f"{user}@")  # HTCondor adds a domain
    return [visible_to_actor(model._default_manager.filter(theirs)) for model in NAME_USERS]
