"""What a site decides about its jobs: what a core counts for, and whose a job is."""

from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator, RegexValidator
from django.db import models
from django.db.models import F, Q

from accounting.domain.attribution import (
    FQAN,
    LEVEL_DECIMALS,
    MAX_RULE_LENGTH,
    Attribution,
    BenchmarkPeriod,
    Rule,
)
from accounting.domain.nodes import node_set
from accounting.domain.records import BenchmarkType
from accounting.models.erasures import erased_names, revealer
from accounting.models.summaries import BENCHMARK_TYPES
from portal.core.models import PortalModel, Site, track_changes

SAME_START = "Another benchmark for the same jobs starts on the same day. Change that one."


def validate_nodes(text: str) -> None:
    try:
        node_set(text)
    except ValueError as error:
        raise ValidationError(str(error)) from None


def nodes_field() -> "models.CharField[str, str]":
    return models.CharField(
        max_length=1000,
        blank=True,
        default="",
        validators=[validate_nodes],
        help_text="Such as gen3-* or gen3-[001-040],gpu[1-4], with no domain. Empty for any node.",
    )


def queue_field() -> "models.CharField[str, str]":
    return models.CharField(
        max_length=255,
        blank=True,
        default="",
        help_text="A queue or partition, as the batch system spells it. Empty for any queue.",
    )


def one_for_each_start(name: str, fields: list[str], message: str) -> list[models.BaseConstraint]:
    """Make the constraints that no two rows agree in these fields and in `valid_from`."""
    return [
        models.UniqueConstraint(
            fields=[*fields, "valid_from"],
            name=f"{name}_start_unique",
            violation_error_message=message,
        ),
        models.UniqueConstraint(
            fields=fields,
            condition=Q(valid_from=None),
            name=f"{name}_open_start_unique",
            violation_error_message=message,
        ),
    ]


def period_in_order(name: str) -> models.CheckConstraint:
    return models.CheckConstraint(
        condition=Q(valid_from__lte=F("valid_until")),
        name=f"{name}_period_in_order",
        violation_error_message="The period ends before it starts.",
    )


@track_changes()
class Benchmark(PortalModel):
    """The power of one core, for the jobs that end within a period."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.CASCADE, related_name="benchmarks")
    submit_host = models.CharField(
        max_length=255,
        blank=True,
        default="",
        help_text="A CE's host name, a whole ceID, or local-batch. Empty for any submit host.",
    )
    nodes = nodes_field()
    queue = queue_field()
    type = models.CharField(max_length=10, choices=BENCHMARK_TYPES)
    level = models.DecimalField(
        max_digits=12,
        decimal_places=LEVEL_DECIMALS,
        null=True,
        blank=True,
        validators=[MinValueValidator(Decimal("0.001"))],
        help_text="For one core. Empty means the host factor that the log gives for each job.",
    )
    scale_by_host_factor = models.BooleanField(
        default=False, help_text="Multiply the level by the job's host factor, where it has one."
    )
    scale_by_htcondor_factor = models.BooleanField(
        "scale by HTCondor's factor",
        blank=True,
        default=None,  # which `save` settles
        help_text="The same, for HTCondor's jobs only, as APEL's own client does. "
        "By default, a new benchmark does this unless it names nodes.",
    )
    valid_from = models.DateField(
        null=True,
        blank=True,
        help_text="The first UTC day; empty for always. Of two benchmarks, the later start wins.",
    )
    valid_until = models.DateField(
        null=True, blank=True, help_text="The last UTC day; empty for no end."
    )

    class Meta:
        ordering = ["site_id", "submit_host", "valid_from", "id"]
        constraints = [
            *one_for_each_start("benchmark", ["site", "submit_host", "nodes", "queue"], SAME_START),
            period_in_order("benchmark"),
        ]

    def __str__(self) -> str:
        return f"{self.type} {float(self.level):.12g}" if self.level else self.type

    def save(self, *args: Any, **options: Any) -> None:
        if self.scale_by_htcondor_factor is None:
            # A level for some nodes already says how fast they are, as the factor does.
            self.scale_by_htcondor_factor = not self.nodes
        super().save(*args, **options)

    def clean(self) -> None:
        if self.scale_by_host_factor and self.level is None:
            raise ValidationError({"level": "Give the level that the host factor multiplies."})

    @property
    def period(self) -> BenchmarkPeriod:
        return BenchmarkPeriod(
            self.submit_host,
            self.valid_from,
            self.valid_until,
            BenchmarkType(self.type),
            self.level,
            self.scale_by_host_factor,
            self.scale_by_htcondor_factor,
            self.nodes,
            self.queue,
        )


@track_changes()
class MappingRule(PortalModel):
    """Gives an FQAN, and so a VO, to local jobs and to grid jobs that were sent with a token."""

    class Subject(models.TextChoices):
        CHARGED_GROUP = "charged_group", "CHARGEDSAAP"
        USER = "user", "User name"
        QUEUE = "queue", "Queue"
        ISSUER = "issuer", "Token issuer"
        DN = "dn", "DN or token subject"
        TOKEN = "token", "Token issuer,subject"

    owner_path = "site"

    site = models.ForeignKey(Site, models.CASCADE, related_name="mapping_rules")
    priority = models.PositiveSmallIntegerField(
        default=100, help_text="Of the rules that match a job, the lowest number wins."
    )
    field = models.CharField("match on", max_length=20, choices=Subject)
    pattern = models.CharField(
        max_length=MAX_RULE_LENGTH,
        help_text="The whole value, in the same letter case. * is any text and ? any character.",
    )
    fqan = models.CharField(
        "FQAN",
        max_length=MAX_RULE_LENGTH,
        validators=[RegexValidator(FQAN, "Give an FQAN such as /atlas or /atlas/Role=pilot.")],
        help_text="Such as /atlas/Role=pilot. The VO, group and role come from it.",
    )

    class Meta:
        ordering = ["site_id", "priority", "id"]

    def __str__(self) -> str:
        return f"{self.get_field_display()} rule for {self.fqan}"

    def save(self, *args: Any, **options: Any) -> None:
        self.pattern = erased_names(self.site_id).hide_in_text(self.pattern)
        super().save(*args, **options)

    @property
    def rule(self) -> Rule:
        return Rule(self.field, revealer(self.site_id)(self.pattern), self.fqan)


# What `attribution_for` reads of a site, for prefetching.
ATTRIBUTION_ROWS = ("mapping_rules", "benchmarks", "power_ratings")


def attribution_for(site: Site) -> Attribution:
    return Attribution(
        [row.rule for row in site.mapping_rules.all()],
        [benchmark.period for benchmark in site.benchmarks.all()],
        [rating.period for rating in site.power_ratings.all()],
        revealer(site.pk),
    )
