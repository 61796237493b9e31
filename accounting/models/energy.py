"""What a site's energy and carbon are estimated from."""

from decimal import Decimal
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from accounting.domain.attribution import PowerPeriod
from accounting.models.policies import nodes_field, one_for_each_start, period_in_order, queue_field
from portal.core.models import PortalModel, Site, track_changes


def _figure(least: str, most: int, **options: Any) -> "models.DecimalField[Any, Any]":
    """The limits lie beyond any real figure, and catch one that is in another unit."""
    validators = [MinValueValidator(Decimal(least)), MaxValueValidator(most)]
    return models.DecimalField(max_digits=10, decimal_places=4, validators=validators, **options)


@track_changes()
class PowerRating(PortalModel):
    """What a core and a GPU draw, for the jobs that end within a period."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.CASCADE, related_name="power_ratings")
    nodes = nodes_field()
    queue = queue_field()
    watts_per_core = _figure(
        "0.01",
        1000,
        help_text="What a busy node draws, less its GPUs, over the cores that it offers.",
    )
    watts_per_gpu = _figure(
        "0",
        10_000,
        verbose_name="watts per GPU",
        null=True,
        blank=True,
        help_text="While it is empty, a job with GPUs counts as one without power.",
    )
    valid_from = models.DateField(
        null=True,
        blank=True,
        help_text="The first UTC day; empty for always. Of two ratings, the later start wins.",
    )
    valid_until = models.DateField(
        null=True, blank=True, help_text="The last UTC day; empty for no end."
    )

    class Meta:
        ordering = ["site_id", "nodes", "queue", "valid_from", "id"]
        constraints = [
            *one_for_each_start(
                "powerrating",
                ["site", "nodes", "queue"],
                "Another rating for the same jobs starts on the same day. Change that one.",
            ),
            period_in_order("powerrating"),
        ]

    def __str__(self) -> str:
        return f"{float(self.watts_per_core):g} W a core on {self.period.node_kind}"

    @property
    def period(self) -> PowerPeriod:
        return PowerPeriod(
            self.valid_from,
            self.valid_until,
            float(self.watts_per_core),
            None if self.watts_per_gpu is None else float(self.watts_per_gpu),
            self.nodes,
            self.queue,
        )


@track_changes()
class EnergyFactors(PortalModel):
    """What the building adds to the nodes' energy, and its carbon, until later factors begin."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.CASCADE, related_name="energy_factors")
    valid_from = models.DateField(
        null=True, blank=True, help_text="The first UTC day; empty for always."
    )
    pue = _figure(
        "1",
        10,
        verbose_name="PUE",
        default=1,
        help_text="The building's energy over its computers'.",
    )
    carbon_g_per_kwh = _figure(
        "0",
        5000,
        verbose_name="carbon (g per kWh)",
        null=True,
        blank=True,
        help_text="Grams of CO2 equivalent. Leave it empty if it is not known.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "energy factors"
        ordering = ["site_id", "valid_from"]
        constraints = one_for_each_start(
            "energyfactors", ["site"], "Other factors start on the same day. Change those."
        )

    def __str__(self) -> str:
        return f"PUE {float(self.pue):g}" + (f" from {self.valid_from}" if self.valid_from else "")
