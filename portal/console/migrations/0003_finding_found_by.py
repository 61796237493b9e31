from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("console", "0002_pledge_first_month"),
    ]

    operations = [
        migrations.AddField(
            model_name="finding",
            name="found_by",
            field=models.CharField(default="", editable=False, max_length=40),
        ),
    ]
