from collections.abc import Iterable
from datetime import date
from typing import Any

from django.db import models
from django.db.models.functions import Lower

from accounting.domain.periods import add_months
from portal.core.models import PortalModel, Site


def protect_unless_empty(
    collector: Any, field: Any, months: "models.QuerySet[Month]", using: str
) -> None:
    """Let a month go with its site only if all its jobs have been forgotten."""
    if in_use := months.filter(summaries__isnull=False).distinct():
        models.PROTECT(collector, field, in_use, using)
    models.CASCADE(collector, field, months, using)


class Month(PortalModel):
    """A site's UTC month: the unit in which jobs are summarised, published and removed."""

    owner_path = "site"

    site = models.ForeignKey(Site, protect_unless_empty, related_name="months")
    month = models.DateField(help_text="Its first day.")
    frozen = models.BooleanField(
        default=False, help_text="Its jobs have been removed, so its summaries are final."
    )
    change_count = models.PositiveBigIntegerField(
        default=0, help_text="Goes up whenever its jobs or summaries change."
    )
    correction_count = models.PositiveBigIntegerField(
        default=0, editable=False, help_text="Goes up whenever a correction changes its summaries."
    )
    ledger_version = models.PositiveBigIntegerField(
        default=0, editable=False, help_text="Goes up whenever it is published, or that is undone."
    )
    # What summarising still owes: the days, counted from 1970, whose jobs have changed, and all of
    # them unless the rules and benchmarks have this digest. It is empty until a run has ended.
    # In a thaw, the days are those that have changed or were short when they were last counted.
    stale_days = models.JSONField(default=list, editable=False)
    rules_digest = models.CharField(max_length=32, blank=True, editable=False)
    # The last `Correction` among those changes. Empty if they are all late records.
    stale_correction = models.CharField(max_length=32, blank=True, default="", editable=False)
    # A digest of the power ratings of its daily usage. Empty for none.
    power_digest = models.CharField(max_length=32, blank=True, default="", editable=False)
    late_jobs = models.PositiveBigIntegerField(
        default=0, editable=False, help_text="Read since it was frozen, and not counted."
    )
    late_ce_records = models.PositiveBigIntegerField(
        "late CE records",
        default=0,
        editable=False,
        help_text="Read since it was frozen, too late to make its jobs grid jobs.",
    )
    thawed_at = models.DateTimeField(
        "thawed",
        null=True,
        editable=False,
        help_text="It takes jobs again from then on, and stays frozen until they are all back.",
    )

    class Meta:
        ordering = ["-month", "site_id"]
        constraints = [
            models.UniqueConstraint(fields=["site", "month"], name="month_unique"),
        ]

    def __str__(self) -> str:
        return f"{self.site} {self.label}"

    @property
    def label(self) -> str:
        return f"{self.month:%Y-%m}"

    @property
    def is_thawing(self) -> bool:
        return self.frozen and self.thawed_at is not None

    @property
    def span(self) -> tuple[date, date]:
        """Its first day, and that of the next month."""
        return self.month, add_months(self.month, 1)

    def of_other_sites_named(self, names: Iterable[str]) -> "models.QuerySet[Month]":
        """Find the same month of the other sites that go by these names now."""
        others = Month.objects.filter(month=self.month).exclude(pk=self.pk)
        return others.alias(name=Lower("site__name")).filter(name__in=[n.lower() for n in names])
