"""Giving a frozen month's summaries pseudonyms, since they outlive the retention period."""

import numpy as np

from accounting.apel.names import folded, names_in_ledger
from accounting.domain.columns import objects
from accounting.domain.pseudonyms import PREFIX
from accounting.models import FrozenNames, Month, Summary
from accounting.models.erasures import pseudonym_of
from accounting.sql import bulk


def hide_names(month: Month) -> None:
    """Keep, unseen, only the names that APEL has. Call it in the transaction that freezes."""
    named = month.summaries.exclude(global_user_name="").exclude(
        global_user_name__startswith=PREFIX
    )
    names = dict(named.values_list("pk", "global_user_name"))
    pseudonyms = {name: pseudonym_of(name) for name in set(names.values())}
    hidden = objects(map(pseudonyms.get, names.values()))
    bulk.update_each(Summary, "global_user_name", np.array(list(names)), hidden)
    last = month.publications.first()
    at_apel = names_in_ledger(last) if last else set()
    if kept := {key: name for name, key in pseudonyms.items() if folded(name) in at_apel}:
        FrozenNames.objects.create(month=month, by_pseudonym=kept)
