from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crr", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="publication",
            name="own_keys",
            field=models.JSONField(
                blank=True,
                default=dict,
                help_text='Published beside computingresources, as a JSON object: {"contact": "ops"}.',
                verbose_name="top-level keys",
            ),
        ),
    ]
