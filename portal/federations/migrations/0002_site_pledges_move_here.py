"""Move the sites' pledges from the console, with their permissions and their change log."""

from typing import Any

from django.db import migrations
from django.db.migrations.operations.base import Operation


class MovePledges(Operation):
    def state_forwards(self, app_label: str, state: Any) -> None:
        pledge = state.models["console", "pledge"].clone()
        state.remove_model("console", "pledge")
        pledge.app_label = "federations"
        state.add_model(pledge)

    def database_forwards(
        self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any
    ) -> None:
        _move(schema_editor, from_state.apps, "console", "federations")

    def database_backwards(
        self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any
    ) -> None:
        _move(schema_editor, from_state.apps, "federations", "console")

    def describe(self) -> str:
        return "Move model Pledge from console to federations"


def _move(schema_editor: Any, apps: Any, old: str, new: str) -> None:
    schema_editor.alter_db_table(apps.get_model(old, "Pledge"), f"{old}_pledge", f"{new}_pledge")
    # Permissions and changes point to the content type, so they follow it.
    types = apps.get_model("contenttypes", "ContentType").objects.filter(model="pledge")
    if types.filter(app_label=old).exists():
        types.filter(app_label=new).delete()  # migrating another app first makes an unused one
        types.update(app_label=new)


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("console", "0002_pledge_first_month"),
        ("federations", "0001_initial"),
    ]

    operations = [MovePledges()]
