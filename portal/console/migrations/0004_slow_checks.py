from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("console", "0003_finding_found_by"),
    ]

    operations = [
        migrations.CreateModel(
            name="SlowCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=40, unique=True)),
                ("began_at", models.DateTimeField()),
                (
                    "asked_for_at",
                    models.DateTimeField(help_text="When an operator last did something."),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
