"""The hosts that send their logs to a source."""

import secrets
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models

from accounting.domain.attribution import HTCONDOR
from accounting.domain.inventory import SLURM
from accounting.models.files import LogFile
from accounting.models.sources import LogSource
from portal.core.models import PortalModel, Token, track_changes
from portal.core.text import storable

SACCT = "sacct"
# Its timer runs it every 10 minutes, so this leaves time for a reboot.
SILENT_AFTER = timedelta(hours=1)


@track_changes(exclude=["digest", "last_report_at", "last_error", "checksum"])
class Shipper(PortalModel):
    """The shipper on one host. Its token lets it add to one source, and do nothing else."""

    owner_path = "source__site"

    source = models.ForeignKey(LogSource, models.CASCADE, related_name="shippers")
    host = models.CharField(
        max_length=253,
        validators=[RegexValidator(r"\A[A-Za-z0-9][A-Za-z0-9.-]*\Z", "Give a host's name.")],
        help_text="The host that has the logs, such as ce01.example.org.",
    )
    paths = models.TextField(
        "paths on that host",
        max_length=10_000,
        help_text="One a line: a file, a folder, a pattern such as /var/lib/condor/spool/history*, "
        "or the word sacct for Slurm. They are written into the lines that install the shipper.",
    )
    sends_inventory = models.BooleanField(
        "send the inventory",
        default=False,
        help_text="Once a day, the host lists the nodes of Slurm or HTCondor, from which the "
        "portal proposes the CRR.",
    )
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField("added", auto_now_add=True)
    last_report_at = models.DateTimeField(
        "last reported", null=True, editable=False, help_text="When a run last came to its end."
    )
    last_error = models.TextField(
        blank=True, editable=False, help_text="What the last run could not send."
    )
    # Of the script that made the last run. Empty if that was too old to say.
    checksum = models.CharField(max_length=64, blank=True, default="", editable=False)

    class Meta:
        ordering = ["source_id", "host"]
        constraints = [
            models.UniqueConstraint(
                fields=["source", "host"],
                name="shipper_host_unique",
                violation_error_message="The source has a shipper on this host already.",
            )
        ]

    def __str__(self) -> str:
        return self.host

    def clean(self) -> None:
        self.paths = "\n".join(self.patterns)
        stored = Shipper.objects.filter(pk=self.pk).first()
        if stored and stored.source_id != self.source_id:
            raise ValidationError({"source": "A shipper cannot move. Add one to the other source."})
        for pattern in self.patterns:
            if pattern != SACCT and not pattern.startswith("/"):
                raise ValidationError({"paths": f"{pattern} is not a full path."})
        if SACCT in self.patterns and self.source_id and self.source.format != "slurm":
            raise ValidationError({"paths": "Only a source of Slurm's jobs can take sacct."})
        has_one = not self.source_id or any(map(self.source.takes_inventory_of, (SLURM, HTCONDOR)))
        if self.sends_inventory and not has_one:
            raise ValidationError({"sends_inventory": "Only Slurm and HTCondor have an inventory."})

    def generate_key(self) -> str:
        """Give the shipper a new token. This is the only time that it can be seen."""
        key = f"sps_{secrets.token_urlsafe(32)}"
        self.digest = Token.digest_of(key)
        return key

    @property
    def patterns(self) -> list[str]:
        return [line.strip() for line in self.paths.splitlines() if line.strip()]

    @property
    def files(self) -> models.QuerySet[LogFile]:
        return self.source.files.filter(path__startswith=self.named(""))

    def named(self, path: str) -> str:
        """Give the name by which the portal knows what has this path on the host."""
        return storable(f"{self.host}:{path}")

    def is_silent(self, now: datetime) -> bool:
        return now - (self.last_report_at or self.created_at) > SILENT_AFTER
