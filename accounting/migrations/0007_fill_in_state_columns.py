import re
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any

from django.conf import settings
from django.db import migrations

BOOKMARKED_FORMATS = {"arc": "arc_database", "arc-ce": "arc_database", "htcondor": "job_folder"}
FORMATS = (*BOOKMARKED_FORMATS, "lsf", "slurm", "pbs", "sge", "records")
# An upload's file was hidden until it was confirmed, and was then given the time of that.
UNCONFIRMED = re.compile(r"\.(?P<source>\d+)-(?P<token>[0-9a-f]+)\.\d+-(?P<name>.*)")
CONFIRMED = re.compile(r"(?P<source>\d+)-\d+\.(?P<token>[0-9a-f]+)(?P<marks>[^-]*)-(?P<name>.*)")


def split_time_zones(apps: Any, schema_editor: Any) -> None:
    """Give a column each to the two zones of jobs that could not move, which were KEPT>MISSED."""
    accounts = apps.get_model("accounting", "Account").objects
    for zones in set(accounts.filter(time_zone__contains=">").values_list("time_zone", flat=True)):
        kept, _, missed = zones.partition(">")
        accounts.filter(time_zone=zones).update(time_zone=kept, missed_time_zone=missed)


def note_kinds(apps: Any, schema_editor: Any) -> None:
    files = apps.get_model("accounting", "LogFile").objects
    for pk, path, head_digest in list(files.values_list("pk", "path", "head_digest")):
        if (kind := _kind_of(path, head_digest)) != "file":
            files.filter(pk=pk).update(kind=kind)


def _kind_of(path: str, head_digest: str) -> str:
    """Tell a row with a bookmark by its digest, as a rewound one has an empty bookmark."""
    formats = {
        blake2b(f"bookmark {name} {path}".encode(), digest_size=16).hexdigest(): name
        for name in FORMATS
    }
    if path.startswith("upload/"):
        return "upload"
    if path.startswith("/"):
        return BOOKMARKED_FORMATS.get(formats.get(head_digest, ""), "file")
    return "shipped_records" if head_digest in formats else "shipped_file"


def record_uploads(apps: Any, schema_editor: Any) -> None:
    """Give a row to each upload whose state is in its file's name, and drop rows with no file.

    Every restore runs this again. It changes no file, since a restore that fails must leave them.
    """
    uploads = apps.get_model("accounting", "Upload").objects
    sources = set(apps.get_model("accounting", "LogSource").objects.values_list("pk", flat=True))
    paths = list(settings.DATA_DIR.glob("uploads/*"))
    uploads.exclude(file_name__in=[path.name for path in paths]).delete()
    for path in paths:
        confirmed = CONFIRMED.fullmatch(path.name)
        found = confirmed or UNCONFIRMED.fullmatch(path.name)
        if found and int(found["source"]) in sources:
            state = {
                "source_id": int(found["source"]),
                "token": found["token"],
                "name": found["name"],
                "received_at": datetime.fromtimestamp(path.stat().st_mtime, UTC),
                "is_confirmed": bool(confirmed),
                "replaces": bool(confirmed and confirmed["marks"].endswith(".replace")),
            }
            uploads.get_or_create(file_name=path.name, defaults=state)


class Migration(migrations.Migration):
    dependencies = [("accounting", "0006_state_in_columns")]

    operations = [
        migrations.RunPython(split_time_zones, migrations.RunPython.noop),
        migrations.RunPython(note_kinds, migrations.RunPython.noop),
        migrations.RunPython(record_uploads, migrations.RunPython.noop),
    ]
