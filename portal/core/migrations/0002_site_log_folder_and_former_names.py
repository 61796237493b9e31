from typing import Any

import django.core.validators
from django.db import migrations, models


def name_log_folders(apps: Any, schema_editor: Any) -> None:
    """Each site keeps the folder that its name gave it."""
    apps.get_model("core", "Site").objects.update(log_folder=models.F("name"))


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="site",
            name="former_names",
            field=models.JSONField(
                default=list,
                editable=False,
                help_text="Their CRR addresses lead to the present one.",
            ),
        ),
        migrations.AddField(
            model_name="site",
            name="log_folder",
            field=models.CharField(
                blank=True,
                default="",
                help_text="Limited users may read logs only in the subfolder of this name. A new site gets its own name. Empty: they may only upload logs.",
                max_length=100,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A[A-Za-z0-9][A-Za-z0-9._+-]*\\Z",
                        "Give one folder's name, with no slash.",
                    )
                ],
            ),
        ),
        migrations.RunPython(name_log_folders, migrations.RunPython.noop),
    ]
