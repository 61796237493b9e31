from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
from django.db import migrations, models

import accounting.models.policies
import portal.core.fields


class Migration(migrations.Migration):
    dependencies = [
        ("accounting", "0020_first_months_and_agreed_terms"),
        ("core", "0002_site_log_folder_and_former_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="EnergyFactors",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "valid_from",
                    models.DateField(
                        blank=True, help_text="The first UTC day; empty for always.", null=True
                    ),
                ),
                (
                    "pue",
                    models.DecimalField(
                        decimal_places=4,
                        default=1,
                        help_text="The building's energy over its computers'.",
                        max_digits=10,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("1")),
                            django.core.validators.MaxValueValidator(10),
                        ],
                        verbose_name="PUE",
                    ),
                ),
                (
                    "carbon_g_per_kwh",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        help_text="Grams of CO2 equivalent. Leave it empty if it is not known.",
                        max_digits=10,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(5000),
                        ],
                        verbose_name="carbon (g per kWh)",
                    ),
                ),
            ],
            options={
                "verbose_name": "energy factors",
                "verbose_name_plural": "energy factors",
                "ordering": ["site_id", "valid_from"],
            },
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("pseudonym", models.CharField(max_length=32)),
                ("name", portal.core.fields.EncryptedField(blank=True, editable=False)),
                ("digest", models.CharField(editable=False, max_length=64)),
                ("sent_months", models.JSONField(default=dict, editable=False)),
                ("requested_at", models.DateTimeField(auto_now_add=True, verbose_name="requested")),
                (
                    "is_in_force",
                    models.BooleanField(
                        default=False,
                        editable=False,
                        help_text="Jobs and summaries have the pseudonym.",
                    ),
                ),
                (
                    "finished_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="finished"),
                ),
            ],
            options={
                "ordering": ["-id"],
                "default_permissions": ["view", "add", "delete"],
            },
        ),
        migrations.CreateModel(
            name="FrozenNames",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("by_pseudonym", models.JSONField(editable=False)),
            ],
            options={
                "verbose_name_plural": "frozen names",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="PowerRating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "nodes",
                    models.CharField(
                        blank=True,
                        default="",
                        help_text="Such as gen3-* or gen3-[001-040],gpu[1-4], with no domain. Empty for any node.",
                        max_length=1000,
                        validators=[accounting.models.policies.validate_nodes],
                    ),
                ),
                (
                    "queue",
                    models.CharField(
                        blank=True,
                        default="",
                        help_text="A queue or partition, as the batch system spells it. Empty for any queue.",
                        max_length=255,
                    ),
                ),
                (
                    "watts_per_core",
                    models.DecimalField(
                        decimal_places=4,
                        help_text="What a busy node draws, less its GPUs, over the cores that it offers.",
                        max_digits=10,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0.01")),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "watts_per_gpu",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        help_text="While it is empty, a job with GPUs counts as one without power.",
                        max_digits=10,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="watts per GPU",
                    ),
                ),
                (
                    "valid_from",
                    models.DateField(
                        blank=True,
                        help_text="The first UTC day; empty for always. Of two ratings, the later start wins.",
                        null=True,
                    ),
                ),
                (
                    "valid_until",
                    models.DateField(
                        blank=True, help_text="The last UTC day; empty for no end.", null=True
                    ),
                ),
            ],
            options={
                "ordering": ["site_id", "nodes", "queue", "valid_from", "id"],
            },
        ),
        migrations.AddField(
            model_name="account",
            name="lacks_submit_times",
            field=models.BooleanField(
                default=False,
                help_text="The log has none, so each job's start stands in for its own.",
            ),
        ),
        migrations.AddField(
            model_name="dailyusage",
            name="core_seconds_with_memory",
            field=models.BigIntegerField(default=0, help_text="Of the jobs that log their memory."),
        ),
        migrations.AddField(
            model_name="dailyusage",
            name="jobs_with_power",
            field=models.BigIntegerField(
                default=0, help_text="Those whose cores and GPUs all have a power rating."
            ),
        ),
        migrations.AddField(
            model_name="dailyusage",
            name="jobs_with_wait",
            field=models.BigIntegerField(default=0, help_text="Those that log a submission."),
        ),
        migrations.AddField(
            model_name="dailyusage",
            name="memory_kb_seconds",
            field=models.FloatField(
                default=0,
                help_text="Peak resident memory times wall time.",
                verbose_name="memory KB seconds",
            ),
        ),
        migrations.AddField(
            model_name="dailyusage",
            name="node_kind",
            field=models.TextField(
                blank=True,
                default="",
                help_text="What the jobs' power rating names.",
                verbose_name="kind of node",
            ),
        ),
        migrations.AddField(
            model_name="dailyusage",
            name="processors",
            field=models.IntegerField(
                help_text="Of each job. Null in a month that was frozen before this was counted.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="dailyusage",
            name="role",
            field=models.TextField(
                blank=True,
                help_text="Null in a month that was frozen before this was counted.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="dailyusage",
            name="wait_seconds",
            field=models.BigIntegerField(default=0, help_text="From submission to start."),
        ),
        migrations.AddField(
            model_name="dailyusage",
            name="watt_seconds",
            field=models.FloatField(help_text="Before the PUE. Null with no rating.", null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="all_nodes",
            field=models.TextField(
                blank=True,
                db_default="",
                help_text="A host list, if it ran on several that are known.",
            ),
        ),
        migrations.AddField(
            model_name="month",
            name="power_digest",
            field=models.CharField(blank=True, default="", editable=False, max_length=32),
        ),
        migrations.AddField(
            model_name="tally",
            name="gpu_jobs",
            field=models.BigIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="tally",
            name="jobs_with_wait",
            field=models.BigIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="tally",
            name="memory_time",
            field=models.FloatField(db_default=0, help_text="KB times wall time."),
        ),
        migrations.AddField(
            model_name="tally",
            name="wait",
            field=models.BigIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="tally",
            name="wall_with_memory",
            field=models.BigIntegerField(db_default=0),
        ),
        migrations.AlterField(
            model_name="tally",
            name="node",
            field=models.TextField(
                db_default="",
                help_text="It stands for all nodes that the same benchmarks and power ratings name. Empty if none does.",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(
                    (
                        "start_time__lt",
                        django.db.models.expressions.CombinedExpression(
                            models.F("end_time"), "-", models.Value(345600)
                        ),
                    )
                ),
                fields=["start_time", "end_time"],
                name="job_long",
            ),
        ),
        migrations.AddField(
            model_name="energyfactors",
            name="site",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="energy_factors",
                to="core.site",
            ),
        ),
        migrations.AddField(
            model_name="erasure",
            name="site",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="erasures", to="core.site"
            ),
        ),
        migrations.AddField(
            model_name="frozennames",
            name="month",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="frozen_names",
                to="accounting.month",
            ),
        ),
        migrations.AddField(
            model_name="powerrating",
            name="site",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="power_ratings",
                to="core.site",
            ),
        ),
        migrations.AddConstraint(
            model_name="energyfactors",
            constraint=models.UniqueConstraint(
                fields=("site", "valid_from"),
                name="energyfactors_start_unique",
                violation_error_message="Other factors start on the same day. Change those.",
            ),
        ),
        migrations.AddConstraint(
            model_name="energyfactors",
            constraint=models.UniqueConstraint(
                condition=models.Q(("valid_from", None)),
                fields=("site",),
                name="energyfactors_open_start_unique",
                violation_error_message="Other factors start on the same day. Change those.",
            ),
        ),
        migrations.AddConstraint(
            model_name="erasure",
            constraint=models.UniqueConstraint(fields=("site", "pseudonym"), name="erasure_unique"),
        ),
        migrations.AddConstraint(
            model_name="powerrating",
            constraint=models.UniqueConstraint(
                fields=("site", "nodes", "queue", "valid_from"),
                name="powerrating_start_unique",
                violation_error_message="Another rating for the same jobs starts on the same day. Change that one.",
            ),
        ),
        migrations.AddConstraint(
            model_name="powerrating",
            constraint=models.UniqueConstraint(
                condition=models.Q(("valid_from", None)),
                fields=("site", "nodes", "queue"),
                name="powerrating_open_start_unique",
                violation_error_message="Another rating for the same jobs starts on the same day. Change that one.",
            ),
        ),
        migrations.AddConstraint(
            model_name="powerrating",
            constraint=models.CheckConstraint(
                condition=models.Q(("valid_from__lte", models.F("valid_until"))),
                name="powerrating_period_in_order",
                violation_error_message="The period ends before it starts.",
            ),
        ),
    ]
