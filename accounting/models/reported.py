from django.db import models

from accounting.models.summaries import BENCHMARK_TYPES, INFRASTRUCTURES
from portal.core.models import PortalModel, Site


class ReportedSummary(PortalModel):
    """A summary that something else published to APEL. It is never sent, and names no user."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.CASCADE, related_name="reported_summaries")
    key = models.CharField(
        max_length=32, editable=False, help_text="A digest of what APEL files it under."
    )
    month = models.DateField(help_text="Its first day.")
    ce = models.TextField("CE", blank=True, help_text="The machine in the submit host.")
    submit_host = models.TextField(blank=True)
    vo = models.TextField("VO", blank=True)
    infrastructure = models.CharField(max_length=5, choices=INFRASTRUCTURES)
    processors = models.PositiveIntegerField(help_text="1 where the summary gave 0.")
    benchmark_type = models.CharField(
        max_length=10,
        choices=BENCHMARK_TYPES,
        blank=True,
        help_text="The unit of work. Si2k counts as HEPSPEC. Empty if it gave no benchmark.",
    )
    benchmark = models.TextField(blank=True, help_text="The type, and the level if it gave one.")
    jobs = models.BigIntegerField()
    wall_seconds = models.BigIntegerField()
    core_seconds = models.BigIntegerField(help_text="Wall time times processors.")
    cpu_seconds = models.BigIntegerField("CPU seconds")
    work = models.FloatField(help_text="Core-seconds times the benchmark's level.")

    class Meta:
        verbose_name_plural = "reported summaries"
        default_permissions = ["view", "add", "delete"]
        constraints = [
            models.UniqueConstraint(fields=["site", "month", "key"], name="reported_key_unique")
        ]

    def __str__(self) -> str:
        return f"{self.site} {self.month:%Y-%m} {self.vo or 'no VO'}, as reported"
