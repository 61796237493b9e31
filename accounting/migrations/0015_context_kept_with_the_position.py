from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounting", "0014_absurd_gpu_time_tallied_again"),
    ]

    operations = [
        migrations.AddField(
            model_name="logfile",
            name="bytes_cut",
            field=models.PositiveBigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="logfile",
            name="checksum",
            field=models.PositiveBigIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="logfile",
            name="context",
            field=models.BinaryField(default=b""),
        ),
        migrations.AddField(
            model_name="logfile",
            name="context_offset",
            field=models.PositiveBigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="logfile",
            name="first_end",
            field=models.PositiveBigIntegerField(default=0, editable=False),
        ),
    ]
