from typing import Any, NamedTuple


class Basis(NamedTuple):
    """What a month was judged by for publishing. While it stands, the month is not read again."""

    site_name: str
    change_count: int
    policy: dict[str, Any]
