import django.db.models.deletion
from django.db import migrations, models

import accounting.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("accounting", "0016_closing_and_last_months"),
        ("core", "0002_site_log_folder_and_former_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="LateRecord",
            fields=[
                ("id", accounting.models.fields.BulkIdField(primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("job", "Job"), ("ce_record", "CE record")], max_length=9
                    ),
                ),
                (
                    "time",
                    models.BigIntegerField(
                        help_text="A job's end or a CE record's time, in epoch seconds."
                    ),
                ),
                ("job_id", accounting.models.fields.JobIdField(max_length=255)),
                ("array_index", models.IntegerField(db_default=0)),
                ("arc_id", models.BigIntegerField(editable=False, null=True)),
                (
                    "month",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="late_records",
                        to="accounting.month",
                    ),
                ),
                (
                    "site",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="core.site",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(
                        fields=("month", "kind", "time", "job_id", "array_index"),
                        name="late_record_unique",
                    )
                ],
            },
        ),
    ]
