"""After a restore, nothing of a site is published or sent until an operator resumes it.

A pause is a file beside the outbox, so that no backup has one and no restore loses one.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from portal.core.files import data_folder, write_atomically
from portal.core.models import Site

_KNOWS = "with the sent record"


class Pause(NamedTuple):
    made_at: str  # the backup's time
    knows_what_was_sent: bool

    @property
    def advice(self) -> str:
        if self.knows_what_was_sent:
            return (
                "Let the logs be read again, and repeat the edits and corrections made since the "
                "backup. Resuming shows first what would change at APEL."
            )
        return (
            "The record of what was sent after the backup is lost, so APEL may hold more than the "
            "portal can withdraw. If you have the old data folder, restore again with --sent. "
            "Otherwise repeat every change made since the backup to the site's name, benchmarks, "
            "mapping rules and publishing settings, and every correction and release, or jobs will "
            "count twice. Let the logs be read again, and then resume publishing."
        )


def pauses() -> dict[int, Pause]:
    """Give the pause of each site that has one, by the site's id."""
    texts = {int(path.name): path.read_text().partition("\n") for path in _folder().glob("[0-9]*")}
    return {pk: Pause(made_at, rest == _KNOWS) for pk, (made_at, _, rest) in texts.items()}


def set_pauses(by_site: Mapping[Site, Pause]) -> None:
    """Pause these sites and no others."""
    for stale in _folder().iterdir():
        stale.unlink()
    for site, (made_at, knows) in by_site.items():
        text = f"{made_at}\n{_KNOWS}" if knows else made_at
        write_atomically(_folder() / str(site.pk), text.encode())


def end_pause(site: Site) -> None:
    (_folder() / str(site.pk)).unlink(missing_ok=True)


def notice(site: Site) -> str:
    """Word what to tell the operator of a paused site. It is empty for any other."""
    if pause := pauses().get(site.pk):
        return (
            f"Nothing of {site} is published or sent, since the portal was restored from a backup "
            f"of {pause.made_at}. {pause.advice}"
        )
    return ""


def _folder() -> Path:
    data_folder("apel")
    return data_folder("apel/paused")
