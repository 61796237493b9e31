from django.db import migrations, models

import accounting.domain.log_formats


class Migration(migrations.Migration):
    dependencies = [
        ("accounting", "0004_shipper_checksum"),
    ]

    operations = [
        migrations.AlterField(
            model_name="account",
            name="batch_system",
            field=models.CharField(
                choices=accounting.domain.log_formats.format_choices, max_length=10
            ),
        ),
        migrations.AlterField(
            model_name="forgetting",
            name="format",
            field=models.CharField(
                blank=True, choices=accounting.domain.log_formats.format_choices, max_length=10
            ),
        ),
        migrations.AlterField(
            model_name="logsource",
            name="format",
            field=models.CharField(
                choices=accounting.domain.log_formats.format_choices,
                default="lsf",
                help_text="Of the batch logs. CE logs are recognised by their content.",
                max_length=10,
            ),
        ),
    ]
