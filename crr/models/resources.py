from collections.abc import Iterator
from contextlib import contextmanager

from django.db import models, transaction
from django.db.models import F, Q

from crr.domain.entries import RESOURCE, ResourceEntry
from crr.domain.values import STATUSES
from crr.models.base import EntryModel, not_negative, optional_number, text_list
from crr.models.publications import Publication
from portal.core.errors import Conflict
from portal.core.models import Site, track_changes


class ResourceQuerySet(models.QuerySet["Resource"]):
    def published(self) -> "ResourceQuerySet":
        return self.filter(is_draft=False)

    def with_parts(self) -> "ResourceQuerySet":
        return self.select_related("site").prefetch_related("shares", "access_points")


@track_changes(exclude=["version"])
class Resource(EntryModel):
    """Computers of one kind, under one batch system or other manager."""

    kind = RESOURCE
    owner_path = "site"

    site = models.ForeignKey(Site, models.CASCADE, related_name="resources")
    is_draft = models.BooleanField("draft", default=False, help_text="A draft is not published.")
    version = models.PositiveIntegerField(
        default=1,
        editable=False,
        help_text="Grows with each change to the resource, its shares or its access points.",
    )

    type = models.CharField(blank=True, help_text="How it is managed, such as batch or vacuum.")
    jobmanager = models.CharField(
        "job manager", blank=True, help_text="The batch system, such as condor, lsf or slurm."
    )
    jobmanager_version = models.CharField(
        "job manager version", blank=True, help_text="Such as 24.0.3."
    )
    coprocessor = models.CharField(blank=True, help_text="GPU if the nodes have any; else empty.")
    status = models.CharField(
        blank=True,
        choices=[(status, status) for status in STATUSES],
        help_text="How mature the service is.",
    )
    number_logical_cpus = models.BigIntegerField(
        "logical CPUs", null=True, blank=True, help_text="Hardware threads, over all nodes."
    )
    capacity_hs06 = optional_number("HEP-SPEC06, over all nodes.", "capacity (HS06)")
    os = models.CharField(
        "operating system", blank=True, help_text="Of the worker nodes, such as AlmaLinux9.4."
    )
    default_walltime_minutes = optional_number(
        "A job's default limit on wall-clock time, in minutes.", "wall time (minutes)"
    )
    default_cputime_minutes = optional_number(
        "A job's default limit on CPU time, in minutes.", "CPU time (minutes)"
    )
    memory_gb = optional_number("Default memory per processor, in GB.", "memory (GB)")
    assigned_vos = text_list("The VOs that may use it, such as atlas, cms.", "VOs")
    comment = models.TextField(blank=True, help_text="Free text, which is published too.")

    objects = ResourceQuerySet.as_manager()

    # Set by an edit that has yet to save its shares: what each name will be, or None if it goes.
    share_fates: dict[str, str | None] | None = None
    _in_one_edit = _edit_is_noted = False

    class Meta:
        ordering = ["site", "position", "id"]
        permissions = [("import_resource", "Can import CRR files and restore revisions")]
        constraints = [
            models.UniqueConstraint(fields=["site", "name"], name="resource_name_unique"),
            models.CheckConstraint(
                condition=Q(status__in=["", *STATUSES]), name="resource_status_known"
            ),
            not_negative(
                "resource_numbers_not_negative",
                "number_logical_cpus",
                "capacity_hs06",
                "default_walltime_minutes",
                "default_cputime_minutes",
                "memory_gb",
            ),
        ]

    def siblings(self) -> ResourceQuerySet:
        return Resource.objects.filter(site=self.site_id)

    def note_change(self) -> None:
        """Mark the site for publication and move the version on, unless this copy is stale."""
        if self._edit_is_noted:
            return
        self._edit_is_noted = self._in_one_edit
        stored = Resource.objects.filter(pk=self.pk)
        for site_id in sorted({self.site_id, *stored.values_list("site", flat=True)}):
            Publication.objects.lock(site_id).note_change()
        if not self._state.adding:
            self.expect_version(self.version)
            stored.update(version=F("version") + 1)
            self.version += 1

    @contextmanager
    def one_edit(self) -> Iterator[None]:
        """Note all saves of this copy and its parts as one change, which spares most queries."""
        self._in_one_edit = True
        try:
            with transaction.atomic(savepoint=False):
                yield
        finally:
            self._in_one_edit = self._edit_is_noted = False

    def expect_version(self, version: int) -> None:
        """Refuse an edit that was made to any version but the stored one."""
        if not Resource.objects.filter(pk=self.pk, version=version).exists():
            raise Conflict(
                f"Someone else changed {self.name} after you read it, so nothing was saved. "
                "Read it again and repeat your change."
            )

    def as_entry(self) -> ResourceEntry:
        return ResourceEntry(
            **vars(super().as_entry()),
            site=self.site.name,
            shares=[share.as_entry() for share in self.shares.all()],
            access_points=[point.as_entry() for point in self.access_points.all()],
        )
