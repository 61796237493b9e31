import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounting", "0018_retirements_under_way"),
    ]

    operations = [
        migrations.AddField(
            model_name="month",
            name="correction_count",
            field=models.PositiveBigIntegerField(
                default=0,
                editable=False,
                help_text="Goes up whenever a correction changes its summaries.",
            ),
        ),
        migrations.AddField(
            model_name="month",
            name="ledger_version",
            field=models.PositiveBigIntegerField(
                default=0,
                editable=False,
                help_text="Goes up whenever it is published, or that is undone.",
            ),
        ),
        migrations.AddField(
            model_name="month",
            name="stale_correction",
            field=models.CharField(blank=True, default="", editable=False, max_length=32),
        ),
        migrations.AddField(
            model_name="publication",
            name="agreed_at",
            field=models.DateTimeField(default=django.utils.timezone.now, editable=False),
        ),
        migrations.AddField(
            model_name="publication",
            name="agreed_terms",
            field=models.JSONField(
                default=dict, editable=False, encoder=django.core.serializers.json.DjangoJSONEncoder
            ),
        ),
        migrations.AddField(
            model_name="publication",
            name="figures",
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name="publication",
            name="first_published_at",
            field=models.DateTimeField(
                default=django.utils.timezone.now,
                help_text="That of the month's first publication.",
                verbose_name="first published",
            ),
        ),
        migrations.AddField(
            model_name="publication",
            name="predates_restore",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="A digest of all that it was judged by.", max_length=64
                    ),
                ),
                ("causes", models.JSONField(help_text="Why it waits. Empty if it does not.")),
                ("figures", models.JSONField(help_text="What APEL would be given.")),
                (
                    "publication",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="review",
                        to="accounting.publication",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
