"""Keeping erased names out of what is stored, however often their logs are read."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from accounting.domain.columns import Columns, objects
from accounting.models.erasures import erased_names
from accounting.sources.readers.chunks import Parsed
from portal.core.models import Site


def without_erased_names(site: Site, batch: Parsed) -> Parsed:
    if not (erased := erased_names(site.pk)):
        return batch

    @lru_cache(maxsize=None, typed=True)
    def hidden(value: Any) -> Any:
        """Equal accounts or identities stay one object, which storing them relies on for speed."""
        return value and value._replace(**erased.hide_fields(value._asdict()))

    def hide(rows: Columns, *names: str) -> Columns:
        return rows | {name: objects(map(hidden, rows[name])) for name in names}

    jobs, submissions = hide(batch.jobs, "account", "identity"), hide(batch.submissions, "identity")
    return replace(batch, jobs=jobs, submissions=submissions)
