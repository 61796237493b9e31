"""A month with no sheets is read from its jobs, so none has to be made here."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounting", "0023_inventories"),
        ("core", "0003_first_site_is_the_default"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="month",
            name="nodes_digest",
        ),
        migrations.AddField(
            model_name="publication",
            name="held_back",
            field=models.JSONField(editable=False, null=True),
        ),
        migrations.AlterField(
            model_name="dailyusage",
            name="site",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="daily_usage",
                to="core.site",
            ),
        ),
        migrations.AlterField(
            model_name="summary",
            name="month",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="summaries",
                to="accounting.month",
            ),
        ),
        migrations.CreateModel(
            name="StoredSheet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("jobs", models.BinaryField(help_text="Their columns, compressed.")),
                (
                    "nodes",
                    models.JSONField(help_text="The names that the jobs' numbers stand for."),
                ),
                ("clusters", models.JSONField(help_text="The same for clusters.")),
                (
                    "month",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sheets",
                        to="accounting.month",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.DeleteModel(
            name="Tally",
        ),
        migrations.AddConstraint(
            model_name="storedsheet",
            constraint=models.UniqueConstraint(fields=("month", "day"), name="one_sheet_a_day"),
        ),
    ]
