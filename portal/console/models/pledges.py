from django.db import models

from portal.core.models import VO, PortalModel, Site, track_changes
from portal.federations.models.pledges import PledgeTerms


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
