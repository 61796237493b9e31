from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounting", "0011_site_moves_and_late_records"),
    ]

    operations = [
        migrations.AlterField(
            model_name="benchmark",
            name="scale_by_htcondor_factor",
            field=models.BooleanField(
                blank=True,
                default=None,
                help_text="The same, for HTCondor's jobs only, as APEL's own client does. By default, a new benchmark does this unless it names nodes.",
                verbose_name="scale by HTCondor's factor",
            ),
        ),
        migrations.AlterField(
            model_name="mappingrule",
            name="field",
            field=models.CharField(
                choices=[
                    ("charged_group", "CHARGEDSAAP"),
                    ("user", "User name"),
                    ("queue", "Queue"),
                    ("issuer", "Token issuer"),
                    ("dn", "DN or token subject"),
                    ("token", "Token issuer,subject"),
                ],
                max_length=20,
                verbose_name="match on",
            ),
        ),
    ]
