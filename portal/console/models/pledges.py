from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from accounting.domain.records import BenchmarkType
from portal.core.models import VO, PortalModel, Site, track_changes


@track_changes()
class Pledge(PortalModel):
    """The computing power that a site has promised a VO for a year."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.CASCADE, related_name="pledges")
    vo = models.ForeignKey(VO, models.PROTECT, related_name="pledges", verbose_name="VO")
    year = models.PositiveSmallIntegerField(
        validators=[MinValueValidator(2000), MaxValueValidator(2200)],
        help_text="January to December.",
    )
    power = models.PositiveIntegerField(
        help_text="Kept up all year, in the benchmark below: 100 cores of 12 each are 1200."
    )
    benchmark_type = models.CharField(
        "benchmark",
        max_length=10,
        choices={BenchmarkType.HEPSCORE23.value: "HEPscore23", BenchmarkType.HEPSPEC.value: "HS06"},
        default=BenchmarkType.HEPSCORE23.value,
    )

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
