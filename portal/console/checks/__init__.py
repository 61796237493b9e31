"""What looks for findings: a module for each subject, which `registry` lists."""

from collections.abc import Iterator

from portal.console.domain.observations import Observation
from portal.core.models import Owner

# What a check gives: each observation with its site or cloud group, or with None if it has neither.
Found = Iterator[tuple[Owner | None, Observation]]
