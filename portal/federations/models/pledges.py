from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils.dates import MONTHS

from accounting.domain.records import BenchmarkType
from portal.core.models import VO, PortalModel, Site, track_changes
from portal.federations.domain.pledges import FIRST_YEAR, LAST_YEAR, WLCG_FIRST_MONTH, Promise
from portal.federations.models.federations import Federation, FederationPart

BENCHMARKS = [(BenchmarkType.HEPSCORE23.value, "HEPscore23"), (BenchmarkType.HEPSPEC.value, "HS06")]
FIRST_MONTHS = {WLCG_FIRST_MONTH: "April, as in WLCG"} | {
    number: str(name) for number, name in MONTHS.items() if number != WLCG_FIRST_MONTH
}


class PledgeTerms(models.Model):
    """What a site's pledge and a federation's have in common, besides a `vo`."""

    vo: "models.ForeignKey[VO, VO]"
    vo_id: int

    year = models.PositiveSmallIntegerField(
        validators=[MinValueValidator(FIRST_YEAR), MaxValueValidator(LAST_YEAR)],
        help_text="The calendar year in which the pledge begins.",
    )
    first_month = models.PositiveSmallIntegerField(
        choices=FIRST_MONTHS,
        default=WLCG_FIRST_MONTH,
        help_text="The pledge lasts twelve months from this one.",
    )
    power = models.PositiveIntegerField(
        help_text="Kept up all year, in the benchmark below: 100 cores of 12 each are 1200."
    )
    benchmark_type = models.CharField(
        "benchmark",
        max_length=10,
        choices=BENCHMARKS,
        default=BenchmarkType.HEPSCORE23.value,
    )

    class Meta:
        abstract = True

    def refuse_overlap(self, of_owner: "models.QuerySet[Any]") -> None:
        """Refuse a month that would be pledged twice. A stored overlap stops no other edit."""
        terms = {"vo": self.vo_id, "year": self.year, "first_month": self.first_month}
        if not (all(isinstance(x, int) for x in terms.values()) and self.first_month in MONTHS):
            return
        if of_owner.filter(pk=self.pk, **terms).exists():
            return
        earlier = Q(year=self.year - 1, first_month__gt=self.first_month)
        later = Q(year=self.year + 1, first_month__lt=self.first_month)
        if other := of_owner.filter(earlier | later, vo=self.vo_id).exclude(pk=self.pk).first():
            overlap = f"This overlaps the pledge to {other.vo} for {other.promise.months}."
            raise ValidationError({"first_month": overlap})

    @property
    def promise(self) -> Promise:
        vo = self.vo.name.lower()
        return Promise(vo, self.year, self.first_month, self.power, self.benchmark_type)


@track_changes()
class Pledge(PledgeTerms, PortalModel):
    """The computing power that a site has promised a VO for a year."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.CASCADE, related_name="pledges")
    vo = models.ForeignKey(VO, models.PROTECT, related_name="pledges", verbose_name="VO")

    class Meta:
        ordering = ["-year", "site__name", "vo__name"]
        constraints = [
            models.UniqueConstraint(
                fields=["site", "vo", "year"],
                name="pledge_unique",
                violation_error_message="The site has a pledge to this VO for that year already.",
            )
        ]

    def __str__(self) -> str:
        return f"{self.site} to {self.vo}, {self.year}"

    def clean(self) -> None:
        self.refuse_overlap(Pledge.objects.filter(site=self.site_id))


@track_changes()
class FederationPledge(PledgeTerms, FederationPart):
    """The computing power that a federation has promised a VO for a year."""

    federation = models.ForeignKey(Federation, models.CASCADE, related_name="pledges")
    vo = models.ForeignKey(VO, models.PROTECT, related_name="federation_pledges", verbose_name="VO")

    class Meta:
        ordering = ["-year", "federation__name", "vo__name"]
        constraints = [
            models.UniqueConstraint(
                fields=["federation", "vo", "year"],
                name="federation_pledge_unique",
                violation_error_message="The federation has a pledge to this VO for that year "
                "already.",
            )
        ]

    def __str__(self) -> str:
        return f"{self.federation} to {self.vo}, {self.year}"

    def clean(self) -> None:
        self.refuse_overlap(FederationPledge.objects.filter(federation=self.federation_id))
