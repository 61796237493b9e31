import re

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import accounting.models.corrections
import accounting.models.fields
import accounting.models.months
import accounting.models.policies


class Migration(migrations.Migration):
    dependencies = [
        ("accounting", "0001_initial"),
        ("core", "0002_site_log_folder_and_former_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="Forgetting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source_name",
                    models.CharField(
                        blank=True,
                        help_text="Empty for jobs and CE records that had no source.",
                        max_length=100,
                    ),
                ),
                (
                    "format",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("lsf", "LSF"),
                            ("slurm", "Slurm"),
                            ("htcondor", "HTCondor"),
                            ("pbs", "PBS or Torque"),
                            ("sge", "Grid Engine"),
                            ("records", "Job records"),
                            ("arc", "ARC"),
                            ("arc-ce", "ARC, for CE records only"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "month",
                    models.DateField(blank=True, help_text="Empty for all months.", null=True),
                ),
                ("deletes_source", models.BooleanField(default=False)),
                ("jobs", models.BigIntegerField(default=0)),
                ("ce_records", models.BigIntegerField(default=0, verbose_name="CE records")),
                ("copy_bytes", models.BigIntegerField(default=0, editable=False)),
                ("earliest_time", models.BigIntegerField(editable=False, null=True)),
                ("requested_at", models.DateTimeField(auto_now_add=True, verbose_name="requested")),
                (
                    "finished_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="finished"),
                ),
            ],
            options={
                "verbose_name": "set of forgotten jobs",
                "verbose_name_plural": "sets of forgotten jobs",
                "ordering": ["-id"],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="HeldMonth",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                ("reason", models.TextField()),
                ("site_names", models.JSONField(help_text="Those under which APEL has the month.")),
                ("basis", models.TextField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Placement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cluster", models.CharField(blank=True, max_length=40)),
                (
                    "is_moving",
                    models.BooleanField(default=False, help_text="Some may lie in other clusters."),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ReportedSummary",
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
                        editable=False,
                        help_text="A digest of what APEL files it under.",
                        max_length=32,
                    ),
                ),
                ("month", models.DateField(help_text="Its first day.")),
                (
                    "ce",
                    models.TextField(
                        blank=True, help_text="The machine in the submit host.", verbose_name="CE"
                    ),
                ),
                ("submit_host", models.TextField(blank=True)),
                ("vo", models.TextField(blank=True, verbose_name="VO")),
                (
                    "infrastructure",
                    models.CharField(choices=[("grid", "grid"), ("local", "local")], max_length=5),
                ),
                (
                    "processors",
                    models.PositiveIntegerField(help_text="1 where the summary gave 0."),
                ),
                (
                    "benchmark_type",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("Si2k", "Si2k"),
                            ("HEPSPEC", "HEPSPEC"),
                            ("HEPscore23", "HEPscore23"),
                        ],
                        help_text="The unit of work. Si2k counts as HEPSPEC. Empty if it gave no benchmark.",
                        max_length=10,
                    ),
                ),
                (
                    "benchmark",
                    models.TextField(
                        blank=True, help_text="The type, and the level if it gave one."
                    ),
                ),
                ("jobs", models.BigIntegerField()),
                ("wall_seconds", models.BigIntegerField()),
                ("core_seconds", models.BigIntegerField(help_text="Wall time times processors.")),
                ("cpu_seconds", models.BigIntegerField(verbose_name="CPU seconds")),
                ("work", models.FloatField(help_text="Core-seconds times the benchmark's level.")),
            ],
            options={
                "verbose_name_plural": "reported summaries",
                "default_permissions": ["view", "add", "delete"],
            },
        ),
        migrations.CreateModel(
            name="SentJobs",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("marks", models.BinaryField()),
            ],
            options={
                "verbose_name_plural": "sent jobs",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Shipper",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "host",
                    models.CharField(
                        help_text="The host that has the logs, such as ce01.example.org.",
                        max_length=253,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9][A-Za-z0-9.-]*\\Z", "Give a host's name."
                            )
                        ],
                    ),
                ),
                (
                    "paths",
                    models.TextField(
                        help_text="One a line: a file, a folder, a pattern such as /var/lib/condor/spool/history*, or the word sacct for Slurm. They are written into the lines that install the shipper.",
                        max_length=10000,
                        verbose_name="paths on that host",
                    ),
                ),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="added")),
                (
                    "last_report_at",
                    models.DateTimeField(
                        editable=False,
                        help_text="When a run last came to its end.",
                        null=True,
                        verbose_name="last reported",
                    ),
                ),
                (
                    "last_error",
                    models.TextField(
                        blank=True, editable=False, help_text="What the last run could not send."
                    ),
                ),
            ],
            options={
                "ordering": ["source_id", "host"],
            },
        ),
        migrations.CreateModel(
            name="SubmitHostSettings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "submit_host",
                    models.CharField(
                        help_text="A CE's host name, or local-batch. A whole ceID is cut down to its host name.",
                        max_length=255,
                    ),
                ),
                (
                    "first_month",
                    models.DateField(
                        blank=True,
                        help_text="Takes the place of the site's first month. Whatever the portal has published of this CE's earlier months is withdrawn.",
                        null=True,
                    ),
                ),
                (
                    "held_back",
                    models.BooleanField(
                        default=False,
                        help_text="Publish none of this CE's jobs, and withdraw those that the portal has published.",
                    ),
                ),
            ],
            options={
                "verbose_name": "submit host settings",
                "verbose_name_plural": "submit host settings",
                "ordering": ["site__name", "submit_host"],
            },
        ),
        migrations.RemoveConstraint(
            model_name="benchmark",
            name="benchmark_start_unique",
        ),
        migrations.RemoveConstraint(
            model_name="benchmark",
            name="benchmark_open_start_unique",
        ),
        migrations.RemoveConstraint(
            model_name="cerecord",
            name="cerecord_stored_once",
        ),
        migrations.RemoveConstraint(
            model_name="job",
            name="job_counted_once",
        ),
        migrations.AddField(
            model_name="account",
            name="benchmark_level",
            field=models.FloatField(
                default=0,
                help_text="For one core, as the jobs' own records give it.",
                verbose_name="recorded level",
            ),
        ),
        migrations.AddField(
            model_name="account",
            name="benchmark_type",
            field=models.CharField(
                blank=True,
                choices=[("Si2k", "Si2k"), ("HEPSPEC", "HEPSPEC"), ("HEPscore23", "HEPscore23")],
                default="",
                max_length=10,
                verbose_name="recorded benchmark",
            ),
        ),
        migrations.AddField(
            model_name="account",
            name="time_zone",
            field=models.CharField(
                blank=True,
                default="",
                help_text="In which the jobs' times were read. Empty if the log's times have a zone.",
                max_length=64,
            ),
        ),
        migrations.AddField(
            model_name="benchmark",
            name="nodes",
            field=models.CharField(
                blank=True,
                default="",
                help_text="Such as gen3-* or gen3-[001-040],gpu[1-4], with no domain. Empty for any node.",
                max_length=1000,
                validators=[accounting.models.policies.validate_nodes],
            ),
        ),
        migrations.AddField(
            model_name="benchmark",
            name="queue",
            field=models.CharField(
                blank=True,
                default="",
                help_text="A queue or partition, as the batch system spells it. Empty for any queue.",
                max_length=255,
            ),
        ),
        migrations.AddField(
            model_name="benchmark",
            name="scale_by_htcondor_factor",
            field=models.BooleanField(
                default=False,
                help_text="The same, for HTCondor's jobs only. APEL's own client always does this.",
                verbose_name="scale by HTCondor's factor",
            ),
        ),
        migrations.AddField(
            model_name="cerecord",
            name="cluster",
            field=accounting.models.fields.JobIdField(
                blank=True,
                db_default="",
                help_text="Within which its job id counts. Empty for the unnamed cluster.",
                max_length=40,
            ),
        ),
        migrations.AddField(
            model_name="cerecord",
            name="source",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                help_text="The log source that gave it, where that is known.",
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="accounting.logsource",
            ),
        ),
        migrations.AlterField(
            model_name="dailyusage",
            name="benchmark_type",
            field=models.CharField(
                blank=True,
                choices=[("Si2k", "Si2k"), ("HEPSPEC", "HEPSPEC"), ("HEPscore23", "HEPscore23")],
                help_text="The unit of work. Si2k counts as HEPSPEC. Empty for jobs with no benchmark.",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="dailyusage",
            name="cpu_seconds",
            field=models.BigIntegerField(verbose_name="CPU seconds"),
        ),
        migrations.AddField(
            model_name="dailyusage",
            name="benchmark",
            field=models.TextField(
                blank=True, db_default="", default="", help_text="The type and level that applied."
            ),
        ),
        migrations.AddField(
            model_name="dailyusage",
            name="cluster",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="dailyusage",
            name="gpu_seconds",
            field=models.BigIntegerField(
                db_default=0,
                default=0,
                help_text="Wall time times GPUs.",
                verbose_name="GPU seconds",
            ),
        ),
        migrations.AddField(
            model_name="identity",
            name="is_from_job",
            field=models.BooleanField(
                default=False,
                help_text="The jobs needed no CE record.",
                verbose_name="from the job's record",
            ),
        ),
        migrations.AddField(
            model_name="identity",
            name="issuer",
            field=models.TextField(blank=True, default="", help_text="Of the jobs' token."),
        ),
        migrations.AddField(
            model_name="job",
            name="cluster",
            field=accounting.models.fields.JobIdField(
                blank=True,
                db_default="",
                help_text="Within which its job id counts. Empty for the unnamed cluster.",
                max_length=40,
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="gpus",
            field=models.IntegerField(db_default=0, verbose_name="GPUs"),
        ),
        migrations.AddField(
            model_name="job",
            name="node",
            field=models.CharField(
                blank=True, db_default="", help_text="The first that it ran on.", max_length=255
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="origin",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="logfile",
            name="bookmark",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="logfile",
            name="latest_time",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="logfile",
            name="opening_digest",
            field=models.CharField(default="", editable=False, max_length=32),
        ),
        migrations.AddField(
            model_name="logfile",
            name="replaces",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="logfile",
            name="reread_bytes",
            field=models.PositiveBigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="logfile",
            name="rewound",
            field=models.BooleanField(
                default=False, help_text="The next run that finds it reads it from its start."
            ),
        ),
        migrations.AddField(
            model_name="logsource",
            name="cluster",
            field=models.CharField(
                blank=True,
                default="",
                help_text="Needed only if the site has several batch systems that count job ids apart. Give a batch log's source and those of its CEs the same one.",
                max_length=40,
                validators=[
                    django.core.validators.RegexValidator(
                        re.compile("^[-a-zA-Z0-9_]+\\Z"),
                        "Enter a valid “slug” consisting of letters, numbers, underscores or hyphens.",
                        "invalid",
                    )
                ],
            ),
        ),
        migrations.AddField(
            model_name="logsource",
            name="has_namesake",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="logsource",
            name="submit_host",
            field=models.CharField(
                blank=True,
                default="",
                help_text="What APEL calls the CE of the grid jobs in HTCondor's history. If it is empty, each job's own host gives HOST:9619/HOST-condor. It applies to jobs read from then on.",
                max_length=255,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A[!-~]+\\Z", "A submit host has no spaces or accents."
                    )
                ],
            ),
        ),
        migrations.AddField(
            model_name="month",
            name="late_jobs",
            field=models.PositiveBigIntegerField(
                default=0, editable=False, help_text="Read since it was frozen, and not counted."
            ),
        ),
        migrations.AddField(
            model_name="month",
            name="node_basis",
            field=models.CharField(blank=True, default="", editable=False, max_length=32),
        ),
        migrations.AddField(
            model_name="month",
            name="thawed_at",
            field=models.DateTimeField(
                editable=False,
                help_text="It takes jobs again from then on, and stays frozen until they are all back.",
                null=True,
                verbose_name="thawed",
            ),
        ),
        migrations.AddField(
            model_name="outboxmessage",
            name="outage",
            field=models.BooleanField(
                default=False,
                help_text="The error stopped all sending, and is no fault of this message.",
            ),
        ),
        migrations.AddField(
            model_name="publication",
            name="left_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="publication",
            name="overwritten_ids",
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name="publishingsettings",
            name="imported",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="retention",
            name="clock_believed_at",
            field=models.DateTimeField(default=django.utils.timezone.now, editable=False),
        ),
        migrations.AddField(
            model_name="retention",
            name="clock_doubted_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="tally",
            name="cluster",
            field=models.TextField(db_default=""),
        ),
        migrations.AddField(
            model_name="tally",
            name="gpu_seconds",
            field=models.BigIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="tally",
            name="node",
            field=models.TextField(
                db_default="",
                help_text="It stands for all nodes that the same benchmarks name. Empty if none does.",
            ),
        ),
        migrations.AlterField(
            model_name="account",
            name="batch_system",
            field=models.CharField(
                choices=[
                    ("lsf", "LSF"),
                    ("slurm", "Slurm"),
                    ("htcondor", "HTCondor"),
                    ("pbs", "PBS or Torque"),
                    ("sge", "Grid Engine"),
                    ("records", "Job records"),
                    ("arc", "ARC"),
                    ("arc-ce", "ARC, for CE records only"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="benchmark",
            name="submit_host",
            field=models.CharField(
                blank=True,
                default="",
                help_text="A CE's host name, a whole ceID, or local-batch. Empty for any submit host.",
                max_length=255,
            ),
        ),
        migrations.AlterField(
            model_name="logfile",
            name="stored",
            field=models.PositiveBigIntegerField(default=0, help_text="New or replaced records."),
        ),
        migrations.AlterField(
            model_name="logsource",
            name="format",
            field=models.CharField(
                choices=[
                    ("lsf", "LSF"),
                    ("slurm", "Slurm"),
                    ("htcondor", "HTCondor"),
                    ("pbs", "PBS or Torque"),
                    ("sge", "Grid Engine"),
                    ("records", "Job records"),
                    ("arc", "ARC"),
                    ("arc-ce", "ARC, for CE records only"),
                ],
                default="lsf",
                help_text="Of the batch logs. CE logs are recognised by their content.",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="logsource",
            name="paths",
            field=models.TextField(
                blank=True,
                help_text="One a line: a file, a folder, or a pattern such as /var/log/lsf/lsb.acct*. Leave it empty if the logs are on another host.",
                max_length=10000,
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
                ],
                max_length=20,
                verbose_name="match on",
            ),
        ),
        migrations.AlterField(
            model_name="month",
            name="site",
            field=models.ForeignKey(
                on_delete=accounting.models.months.protect_unless_empty,
                related_name="months",
                to="core.site",
            ),
        ),
        migrations.AlterField(
            model_name="outboxmessage",
            name="error",
            field=models.TextField(blank=True, help_text="Why the last attempt to send it failed."),
        ),
        migrations.AlterField(
            model_name="publishingsettings",
            name="message_format",
            field=models.CharField(
                choices=[
                    ("normalised-v0.4", "Normalised summaries, v0.4"),
                    ("normalised-v0.3", "Normalised summaries, v0.3"),
                    ("summaries-v0.4", "Summaries, v0.4"),
                    ("summaries-v0.2", "Summaries, v0.2"),
                    ("jobs-v0.4", "Job records, v0.4"),
                    ("jobs-v0.3", "Job records, v0.3"),
                    ("jobs-car", "Job records, CAR XML"),
                ],
                default="normalised-v0.4",
                help_text="Choose summaries if you can: APEL cannot correct job records without a ticket. A month keeps the format that it was first published in.",
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("origin__isnull", False)), fields=["origin"], name="job_origin"
            ),
        ),
        migrations.AddConstraint(
            model_name="benchmark",
            constraint=models.UniqueConstraint(
                fields=("site", "submit_host", "nodes", "queue", "valid_from"),
                name="benchmark_start_unique",
                violation_error_message="Another benchmark for the same jobs starts on the same day. Change that one.",
            ),
        ),
        migrations.AddConstraint(
            model_name="benchmark",
            constraint=models.UniqueConstraint(
                condition=models.Q(("valid_from", None)),
                fields=("site", "submit_host", "nodes", "queue"),
                name="benchmark_open_start_unique",
                violation_error_message="Another benchmark for the same jobs starts on the same day. Change that one.",
            ),
        ),
        migrations.AddConstraint(
            model_name="cerecord",
            constraint=models.UniqueConstraint(
                fields=("job_id", "site", "timestamp", "identity", "cluster"),
                name="cerecord_stored_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                fields=("job_id", "site", "end_time", "array_index", "cluster"),
                name="job_counted_once",
            ),
        ),
        migrations.AddField(
            model_name="forgetting",
            name="read_back_to",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="accounting.logsource",
            ),
        ),
        migrations.AddField(
            model_name="forgetting",
            name="site",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="forgettings",
                to="core.site",
            ),
        ),
        migrations.AddField(
            model_name="forgetting",
            name="source",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=accounting.models.corrections.protect_while_unfinished,
                related_name="forgettings",
                to="accounting.logsource",
            ),
        ),
        migrations.AddField(
            model_name="heldmonth",
            name="month",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="held",
                to="accounting.month",
            ),
        ),
        migrations.AddField(
            model_name="placement",
            name="source",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="placement",
                to="accounting.logsource",
            ),
        ),
        migrations.AddField(
            model_name="reportedsummary",
            name="site",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reported_summaries",
                to="core.site",
            ),
        ),
        migrations.AddField(
            model_name="sentjobs",
            name="month",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sent_jobs",
                to="accounting.month",
            ),
        ),
        migrations.AddField(
            model_name="shipper",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="shippers",
                to="accounting.logsource",
            ),
        ),
        migrations.AddField(
            model_name="submithostsettings",
            name="site",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="submit_host_settings",
                to="core.site",
            ),
        ),
        migrations.AddConstraint(
            model_name="reportedsummary",
            constraint=models.UniqueConstraint(
                fields=("site", "month", "key"), name="reported_key_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="sentjobs",
            constraint=models.UniqueConstraint(fields=("month", "day"), name="sent_jobs_unique"),
        ),
        migrations.AddConstraint(
            model_name="shipper",
            constraint=models.UniqueConstraint(
                fields=("source", "host"),
                name="shipper_host_unique",
                violation_error_message="The source has a shipper on this host already.",
            ),
        ),
        migrations.AddConstraint(
            model_name="submithostsettings",
            constraint=models.UniqueConstraint(
                fields=("site", "submit_host"),
                name="submit_host_settings_unique",
                violation_error_message="This submit host has settings already. Change those.",
            ),
        ),
    ]
