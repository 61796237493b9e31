import hashlib
from typing import Any

from django.db import migrations

from cloudsched.models.groups import JOIN_FILE, join_file_content

PLACE = (
    *("cloud_type", "authurl", "region"),
    *("project", "project_id", "project_domain_name", "project_domain_id"),
    *("username", "user_id", "application_credential_id", "application_credential_name"),
)
RELEASED_JOIN_FILE = "23f1514223ef360fc45bf32b7433b763f10e161109d0e4b0b12e7f412816aff4"


def note_places(apps: Any, schema_editor: Any) -> None:
    """Take each polled cloud's VMs to be where its settings lead."""
    for cloud in apps.get_model("cloudsched", "Cloud").objects.filter(poll__isnull=False):
        cloud.listed_place = {name: getattr(cloud, name) for name in PLACE}
        cloud.save(update_fields=["listed_place"])


def update_join_files(apps: Any, schema_editor: Any) -> None:
    for file in apps.get_model("cloudsched", "MetadataFile").objects.filter(name=JOIN_FILE):
        as_released = file.content.replace("\r\n", "\n").strip() + "\n"  # a form may have saved it
        if hashlib.sha256(as_released.encode()).hexdigest() == RELEASED_JOIN_FILE:
            file.content = join_file_content()
            file.save(update_fields=["content"])


class Migration(migrations.Migration):
    dependencies = [("cloudsched", "0003_holds_places_and_the_pause_after_a_restore")]

    operations = [
        migrations.RunPython(note_places, migrations.RunPython.noop),
        migrations.RunPython(update_join_files, migrations.RunPython.noop),
    ]
