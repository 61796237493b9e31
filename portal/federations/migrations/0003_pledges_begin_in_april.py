from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("federations", "0002_site_pledges_move_here"),
    ]

    operations = [
        migrations.AlterField(
            model_name="federationpledge",
            name="first_month",
            field=models.PositiveSmallIntegerField(
                choices=[
                    (4, "April, as in WLCG"),
                    (1, "January"),
                    (2, "February"),
                    (3, "March"),
                    (5, "May"),
                    (6, "June"),
                    (7, "July"),
                    (8, "August"),
                    (9, "September"),
                    (10, "October"),
                    (11, "November"),
                    (12, "December"),
                ],
                default=4,
                help_text="The pledge lasts twelve months from this one.",
            ),
        ),
        migrations.AlterField(
            model_name="pledge",
            name="first_month",
            field=models.PositiveSmallIntegerField(
                choices=[
                    (4, "April, as in WLCG"),
                    (1, "January"),
                    (2, "February"),
                    (3, "March"),
                    (5, "May"),
                    (6, "June"),
                    (7, "July"),
                    (8, "August"),
                    (9, "September"),
                    (10, "October"),
                    (11, "November"),
                    (12, "December"),
                ],
                default=4,
                help_text="The pledge lasts twelve months from this one.",
            ),
        ),
    ]
