"""A copy, in the data folder, of what has been written for APEL. A restore does not roll it back.

Each site has a folder, with a file that names the site and one for each month. A month's file is
named by its ledger's version, and is written before the messages that it accounts for.
"""

import json
import shutil
from base64 import b64decode, b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder

from accounting.apel.pause import pauses
from accounting.models import Month
from portal.core.files import data_folder, write_atomically
from portal.core.models import Site

FOLDER = "apel/sent"
SITE_FILE = "site.json"
# What a restored portal needs of a month's latest publication.
FIELDS = (
    *("message_format", "published_at", "first_published_at", "agreed_terms", "agreed_at"),
    *("jobs", "totals", "figures", "days", "ledger", "overwritten_ids"),
)


class SentMonth(NamedTuple):
    month: date
    version: int
    path: Path

    def read(self) -> tuple[dict[str, Any] | None, dict[date, bytes]]:
        """Give its publication's fields, unless that was undone, and each day's marks of jobs."""
        stored = json.loads(self.path.read_bytes())
        marks = {date.fromisoformat(day): b64decode(text) for day, text in stored["marks"].items()}
        publication = stored["publication"]
        return publication and {name: publication[name] for name in FIELDS}, marks


@dataclass(frozen=True)
class SentSite:
    id: int
    names: list[str]  # the present one first
    months: list[SentMonth]

    def was_named(self, name: str) -> bool:
        return name.lower() in map(str.lower, self.names)


def write(month: Month) -> None:
    """Record the month's ledger as it is stored. Hold the site's publishing lock."""
    if not (folder := _folder_of(month.site)):
        return
    version = Month.objects.values_list("ledger_version", flat=True).get(pk=month.pk)
    marks = [] if month.frozen else list(month.sent_jobs.values_list("day", "marks"))
    content = {
        "publication": month.publications.values(*FIELDS).first(),
        "marks": {day.isoformat(): b64encode(each).decode() for day, each in marks},
    }
    path = folder / f"{month.label}.{version}.json"
    write_atomically(path, json.dumps(content, cls=DjangoJSONEncoder).encode())
    for earlier in set(folder.glob(f"{month.label}.*.json")) - {path}:
        earlier.unlink()


def keep_up(site: Site) -> None:
    """Record whatever the site's record lacks. Hold its publishing lock."""
    if folder := _folder_of(site):
        recorded = {(each.month, each.version) for each in _months_in(folder)}
        for month in site.months.filter(ledger_version__gt=0):
            if (month.month, month.ledger_version) not in recorded:
                write(month)


def sites_in(data_dir: Path) -> Iterator[SentSite]:
    """Give the sites that a data folder has a record of. One that is damaged counts as lost."""
    for path in sorted(data_dir.glob(f"{FOLDER}/*/{SITE_FILE}")):
        if found := _site_in(path.parent):
            yield found


def keep_only(site_ids: set[int]) -> None:
    """Remove the records of all other sites."""
    for folder in settings.DATA_DIR.glob(f"{FOLDER}/*"):
        if folder.name not in map(str, site_ids):
            shutil.rmtree(folder)


def remove(site_id: int) -> None:
    shutil.rmtree(settings.DATA_DIR / FOLDER / str(site_id), ignore_errors=True)


def _folder_of(site: Site) -> Path | None:
    """Give the site's folder, with its names up to date, unless its record is known to be lost.

    A new record would pass for the lost one at another restore, so it waits for the pause to end.
    """
    if (pause := pauses().get(site.pk)) and not pause.knows_what_was_sent:
        return None
    data_folder("apel")
    folder = data_folder(FOLDER) / str(site.pk)
    names, stored = [site.name, *reversed(site.former_names)], _site_in(folder)
    if stored and not any(map(stored.was_named, names)):  # another database gave out this id
        folder.rename(folder.with_name(uuid4().hex))
    if not stored or stored.names != names:
        folder.mkdir(mode=0o700, exist_ok=True)
        write_atomically(folder / SITE_FILE, json.dumps({"id": site.pk, "names": names}).encode())
    return folder


def _site_in(folder: Path) -> SentSite | None:
    try:
        stored = json.loads((folder / SITE_FILE).read_bytes())
        return SentSite(stored["id"], stored["names"], list(_months_in(folder)))
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        return None


def _months_in(folder: Path) -> Iterator[SentMonth]:
    for path in folder.glob("????-??.*.json"):
        label, version, _ = path.name.split(".")
        yield SentMonth(date.fromisoformat(f"{label}-01"), int(version), path)
