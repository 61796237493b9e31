import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounting", "0005_log_formats_listed_once"),
    ]

    operations = [
        migrations.AddField(
            model_name="account",
            name="missed_time_zone",
            field=models.CharField(
                blank=True,
                default="",
                help_text="To which the jobs were not moved, as they would have entered a frozen month.",
                max_length=64,
            ),
        ),
        migrations.AddField(
            model_name="logfile",
            name="kind",
            field=models.CharField(
                choices=[
                    ("file", "File"),
                    ("upload", "Upload"),
                    ("arc_database", "ARC's database"),
                    ("job_folder", "Folder of per-job files"),
                    ("shipped_file", "Shipped File"),
                    ("shipped_records", "Shipped Records"),
                ],
                default="file",
                editable=False,
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        help_text="Shared by the files that came together.", max_length=32
                    ),
                ),
                ("name", models.CharField(help_text="As its sender called it.", max_length=100)),
                (
                    "file_name",
                    models.CharField(help_text="In the data folder.", max_length=255, unique=True),
                ),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "is_confirmed",
                    models.BooleanField(default=False, help_text="The source's next run reads it."),
                ),
                (
                    "replaces",
                    models.BooleanField(
                        default=False, help_text="Its records replace stored jobs."
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="accounting.logsource",
                    ),
                ),
            ],
            options={
                "ordering": ["file_name"],
                "default_permissions": (),
            },
        ),
    ]
