"""What the jobs add up to. Both tables outlive the jobs when retention removes those.

Like the jobs, they are written in bulk, and PostgreSQL would check a foreign key row by row.
"""

from django.db import models

from accounting.domain.records import BenchmarkType, Infrastructure
from accounting.models.months import Month
from portal.core.models import PortalModel, Site

BENCHMARK_TYPES = [(kind.value, kind.value) for kind in BenchmarkType]
INFRASTRUCTURES = [(kind.value, kind.value) for kind in Infrastructure]
FROZEN_EARLIER = "Null in a month that was frozen before this was counted."

OWNER_COLUMNS = ("global_user_name", "vo", "vo_group", "vo_role", "submit_host", "infrastructure")
LEVEL_COLUMNS = ("benchmark_type", "benchmark_level")
KEY_COLUMNS = (*OWNER_COLUMNS, *LEVEL_COLUMNS, "node_count", "processors")
VALUE_COLUMNS = (
    "earliest_end_time",
    "latest_end_time",
    "wall_duration",
    "cpu_duration",
    "number_of_jobs",
)
SUMMARY_COLUMNS = (*KEY_COLUMNS, *VALUE_COLUMNS)


class Summary(PortalModel):
    """The jobs of one month that agree in every column of APEL's summary key."""

    owner_path = "month__site"

    month = models.ForeignKey(Month, models.CASCADE, related_name="summaries", db_constraint=False)
    global_user_name = models.TextField(blank=True, help_text="A DN, or a local user name.")
    vo = models.TextField("VO", blank=True)
    vo_group = models.TextField("VO group", blank=True)
    vo_role = models.TextField("VO role", blank=True)
    submit_host = models.TextField()
    infrastructure = models.CharField(max_length=5, choices=INFRASTRUCTURES)
    benchmark_type = models.CharField(max_length=10, choices=BENCHMARK_TYPES, blank=True)
    benchmark_level = models.DecimalField(
        max_digits=18, decimal_places=6, null=True, help_text="For one core."
    )
    node_count = models.PositiveIntegerField()
    processors = models.PositiveIntegerField()
    earliest_end_time = models.BigIntegerField(help_text="Epoch seconds.")
    latest_end_time = models.BigIntegerField(help_text="Epoch seconds.")
    wall_duration = models.BigIntegerField(help_text="Seconds, not multiplied by processors.")
    cpu_duration = models.BigIntegerField("CPU duration", help_text="Seconds.")
    number_of_jobs = models.BigIntegerField()

    class Meta:
        verbose_name_plural = "summaries"

    def __str__(self) -> str:
        return f"{self.month} {self.vo or 'no VO'}"


class DailyUsage(PortalModel):
    """The jobs that ended on one UTC day, with no personal data: what reports and findings read."""

    owner_path = "site"

    site = models.ForeignKey(
        Site, models.PROTECT, related_name="daily_usage", db_index=False, db_constraint=False
    )
    day = models.DateField()
    # A plain id: usage stays when its source is deleted.
    source_id = models.BigIntegerField(null=True, help_text="The log source that gave the jobs.")
    vo = models.TextField("VO", blank=True)
    queue = models.TextField(blank=True)
    submit_host = models.TextField()
    infrastructure = models.CharField(max_length=5, choices=INFRASTRUCTURES)
    benchmark_type = models.CharField(
        max_length=10,
        choices=BENCHMARK_TYPES,
        blank=True,
        help_text="The unit of work. Si2k counts as HEPSPEC. Empty for jobs with no benchmark.",
    )
    jobs = models.BigIntegerField()
    wall_seconds = models.BigIntegerField()
    core_seconds = models.BigIntegerField(help_text="Wall time times processors.")
    cpu_seconds = models.BigIntegerField("CPU seconds")
    work = models.FloatField(help_text="Core-seconds times the benchmark's level.")
    longest_wall_seconds = models.BigIntegerField(help_text="Of any one job.")
    cluster = models.TextField(blank=True, db_default="", default="")
    benchmark = models.TextField(
        blank=True, db_default="", default="", help_text="The type and level that applied."
    )
    gpu_seconds = models.BigIntegerField(
        "GPU seconds", db_default=0, default=0, help_text="Wall time times GPUs."
    )
    processors = models.IntegerField(null=True, help_text=f"Of each job. {FROZEN_EARLIER}")
    role = models.TextField(null=True, blank=True, help_text=FROZEN_EARLIER)  # noqa: DJ001
    jobs_with_wait = models.BigIntegerField(default=0, help_text="Those that log a submission.")
    wait_seconds = models.BigIntegerField(default=0, help_text="From submission to start.")
    core_seconds_with_memory = models.BigIntegerField(
        default=0, help_text="Of the jobs that log their memory."
    )
    memory_kb_seconds = models.FloatField(
        "memory KB seconds", default=0, help_text="Peak resident memory times wall time."
    )
    node_kind = models.TextField(
        "kind of node", blank=True, default="", help_text="What the jobs' power rating names."
    )
    jobs_with_power = models.BigIntegerField(
        default=0, help_text="Those whose cores and GPUs all have a power rating."
    )
    watt_seconds = models.FloatField(null=True, help_text="Before the PUE. Null with no rating.")

    class Meta:
        verbose_name_plural = "daily usage"
        indexes = [models.Index(fields=["site", "day"], name="dailyusage_site_day")]

    def __str__(self) -> str:
        return f"{self.site} {self.day} {self.vo or 'no VO'}"
