"""Jobs and CE records. There are millions, so a row holds numbers and points to its text.

They are written in bulk by one service, which keeps the references sound: foreign-key constraints
and their indexes would double the time and the space.
"""

from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.db import models
from django.db.models import F, Q

from accounting.domain.entries import (
    MAX_ID_LENGTH,
    BatchAccount,
    GridIdentity,
    OwnIdentity,
    local_job_id,
)
from accounting.domain.log_formats import format_choices
from accounting.domain.periods import DAY, start_of
from accounting.domain.records import JobRecord
from accounting.models.fields import BulkIdField, JobIdField
from accounting.models.job_records import job_record
from accounting.models.policies import attribution_for
from accounting.models.sources import MAX_CLUSTER_LENGTH, LogSource
from accounting.models.summaries import BENCHMARK_TYPES
from portal.core.models import PortalModel, Site

if TYPE_CHECKING:
    from portal.core.models import User

UNCHECKED: dict[str, Any] = {"db_constraint": False, "db_index": False, "related_name": "+"}
# Jobs are indexed by their ends, and only the few that last longer than this by their starts too.
LONG_JOB_SECONDS = 4 * DAY
IS_LONG = Q(start_time__lt=F("end_time") - LONG_JOB_SECONDS)


def cluster_field() -> "JobIdField":
    return JobIdField(
        max_length=MAX_CLUSTER_LENGTH,
        blank=True,
        db_default="",
        help_text="Within which its job id counts. Empty for the unnamed cluster.",
    )


class Account(PortalModel):
    """What many jobs have in common on the batch side."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.PROTECT, related_name="accounts")
    source = models.ForeignKey(LogSource, models.SET_NULL, null=True, related_name="accounts")
    batch_system = models.CharField(max_length=10, choices=format_choices)
    is_virtual = models.BooleanField("virtual")
    user = models.TextField(blank=True)
    uid = models.TextField(blank=True)
    queue = models.TextField(blank=True)
    charged_group = models.TextField(blank=True, help_text="LSF's CHARGEDSAAP.")
    host_factor = models.FloatField(help_text="0 where the log has none.")
    time_zone = models.CharField(
        max_length=64,
        blank=True,
        default="",
        help_text="In which the jobs' times were read. Empty if the log's times have a zone.",
    )
    time_notes = models.PositiveSmallIntegerField(
        default=0,
        editable=False,
        help_text="What is needed to move the jobs' times exactly to another zone.",
    )
    missed_time_zone = models.CharField(
        max_length=64,
        blank=True,
        default="",
        help_text="To which the jobs were not moved, as they would have entered a frozen month.",
    )
    benchmark_type = models.CharField(
        "recorded benchmark", max_length=10, choices=BENCHMARK_TYPES, blank=True, default=""
    )
    benchmark_level = models.FloatField(
        "recorded level", default=0, help_text="For one core, as the jobs' own records give it."
    )
    lacks_submit_times = models.BooleanField(
        default=False, help_text="The log has none, so each job's start stands in for its own."
    )

    class Meta:
        verbose_name = "batch account"
        ordering = ["id"]
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"Batch account {self.pk}"  # shown to those who may not see personal data too

    @cached_property
    def logged(self) -> BatchAccount:
        return BatchAccount._make(getattr(self, name) for name in BatchAccount._fields)


class Identity(PortalModel):
    """What many jobs have in common on the CE side."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.PROTECT, related_name="identities")
    ce_id = models.TextField("CE")
    dn = models.TextField("DN", blank=True)
    fqan = models.TextField("FQAN", blank=True)
    local_user = models.TextField(blank=True, help_text="A uid or a name, as the CE logs it.")
    issuer = models.TextField(blank=True, default="", help_text="Of the jobs' token.")
    token_group = models.TextField(blank=True, default="", help_text="That token's first group.")
    is_from_job = models.BooleanField(
        "from the job's record", default=False, help_text="The jobs needed no CE record."
    )

    class Meta:
        verbose_name = "grid identity"
        verbose_name_plural = "grid identities"
        ordering = ["id"]
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"Grid identity {self.pk}"

    @cached_property
    def logged(self) -> GridIdentity | OwnIdentity:
        kind = OwnIdentity if self.is_from_job else GridIdentity
        return kind._make(getattr(self, name) for name in kind._fields)


def arc_id_field() -> "models.BigIntegerField[int | None, int | None]":
    """A digest of ARC's JobID, which links its row to an HTCondor job of another id."""
    return models.BigIntegerField(null=True, editable=False)


def index_of_some(field: str, name: str) -> models.Index:
    return models.Index(fields=[field], condition=Q(**{f"{field}__isnull": False}), name=name)


class BulkRow(PortalModel):
    owner_path = "site"

    id = BulkIdField(primary_key=True)
    site = models.ForeignKey(Site, models.DO_NOTHING, **UNCHECKED)

    class Meta:
        abstract = True

    @classmethod
    def visible_rows(cls, user: "User") -> Q:
        # With a join here, the database would sort the whole table to show one page of it.
        sites = Site.objects.filter(operators=user)
        return Q(site__in=list(sites.values_list("pk", flat=True))) if user.is_limited else Q()


class Job(BulkRow):
    """A job that ran. Rules and benchmarks are applied on reading, so they never rewrite it."""

    job_id = JobIdField(max_length=MAX_ID_LENGTH)
    array_index = models.IntegerField(help_text="0 for a job that is no array element.")
    submit_time = models.BigIntegerField(help_text="Epoch seconds.")
    start_time = models.BigIntegerField(help_text="Epoch seconds.")
    end_time = models.BigIntegerField(help_text="Epoch seconds.")
    wall_duration = models.BigIntegerField(help_text="Seconds, not multiplied by processors.")
    cpu_duration = models.BigIntegerField(help_text="Seconds.")
    processors = models.IntegerField()
    node_count = models.IntegerField(help_text="0 where the log does not say.")
    memory_real = models.BigIntegerField(help_text="KB.")
    memory_virtual = models.BigIntegerField(help_text="KB.")
    account = models.ForeignKey(Account, models.DO_NOTHING, **UNCHECKED)
    identity = models.ForeignKey(Identity, models.DO_NOTHING, null=True, **UNCHECKED)
    cluster = cluster_field()
    node = models.CharField(
        max_length=MAX_ID_LENGTH, blank=True, db_default="", help_text="The first that it ran on."
    )
    all_nodes = models.TextField(
        blank=True, db_default="", help_text="A host list, if it ran on several that are known."
    )
    gpus = models.IntegerField("GPUs", db_default=0)
    # A digest of the id by which its source knows it, where the job's own key can change.
    origin = models.BigIntegerField(null=True, editable=False)
    arc_id = arc_id_field()

    class Meta:
        default_permissions = ["view"]
        constraints = [
            # The id comes first, so that the CE join and search use this index too.
            models.UniqueConstraint(
                fields=["job_id", "site", "end_time", "array_index", "cluster"],
                name="job_counted_once",
            )
        ]
        indexes = [
            models.Index(fields=["end_time", "site"], name="job_end_time"),
            models.Index(fields=["start_time", "end_time"], condition=IS_LONG, name="job_long"),
            index_of_some("origin", "job_origin"),
            index_of_some("arc_id", "job_arc_id"),
        ]

    def __str__(self) -> str:
        return local_job_id(self.job_id, self.array_index)

    @cached_property
    def record(self) -> JobRecord:
        return job_record(self, self.site, self.account, self.identity, attribution_for(self.site))


def jobs_between(site: Site, start: date, stop: date) -> models.QuerySet[Job]:
    return Job.objects.filter(site=site, end_time__gte=start_of(start), end_time__lt=start_of(stop))


class CeRecord(BulkRow):
    """A CE's record that it handed a job to the batch system. It makes that job a grid job."""

    job_id = JobIdField(max_length=MAX_ID_LENGTH, help_text="The batch system's: lrmsID.")
    timestamp = models.BigIntegerField(help_text="Epoch seconds.")
    identity = models.ForeignKey(Identity, models.DO_NOTHING, **UNCHECKED)
    cluster = cluster_field()
    source = models.ForeignKey(
        LogSource,
        models.DO_NOTHING,
        null=True,
        help_text="The log source that gave it, where that is known.",
        **UNCHECKED,
    )
    arc_id = arc_id_field()

    class Meta:
        verbose_name = "CE record"
        default_permissions = ["view"]
        constraints = [
            models.UniqueConstraint(
                fields=["job_id", "site", "timestamp", "identity", "cluster"],
                name="cerecord_stored_once",
            )
        ]
        indexes = [index_of_some("arc_id", "cerecord_arc_id")]

    def __str__(self) -> str:
        return self.job_id
