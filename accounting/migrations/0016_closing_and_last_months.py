import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounting", "0015_context_kept_with_the_position"),
    ]

    operations = [
        migrations.AddField(
            model_name="publishingsettings",
            name="close_after_days",
            field=models.PositiveSmallIntegerField(
                default=10,
                help_text="A month closes this many days after both its end and its first publication. Late jobs then still go by themselves, but any other change waits for your approval.",
                validators=[django.core.validators.MaxValueValidator(10000)],
            ),
        ),
        migrations.AddField(
            model_name="submithostsettings",
            name="last_month",
            field=models.DateField(
                blank=True,
                help_text="For a CE that is retired. Its later jobs are not published, and its silence raises no finding.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="publishingsettings",
            name="first_month",
            field=models.DateField(
                blank=True,
                help_text="Nothing is published until this is set, and earlier months never are. Give the month after the last one that another program publishes. Once in use, it cannot be cleared.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="submithostsettings",
            name="first_month",
            field=models.DateField(
                blank=True,
                help_text="Takes the place of the site's first month. Whatever the portal has published of this CE's earlier months is withdrawn, from closed months once you approve.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="submithostsettings",
            name="held_back",
            field=models.BooleanField(
                default=False,
                help_text="Publish none of this CE's jobs, and withdraw those that the portal has published, from closed months once you approve. To keep its past, retire it instead.",
            ),
        ),
    ]
