"""Where logs come from, and how far each has been read."""

from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F, Q

from accounting.domain.logpaths import fixed_part, is_within
from accounting.domain.logstream import Position
from accounting.domain.readers import READERS, Reader
from portal.core.actor import current_user
from portal.core.models import PortalModel, Site, track_changes

FORMATS = [(name, reader.title) for name, reader in READERS.items()]
RUN_FIELDS = ["last_read_at", "last_job_at", "last_error", "unfinished"]


def log_folders() -> list[Path]:
    """The only folders in which a log source may read."""
    return [
        settings.DATA_DIR / "logs",
        *(Path(name.strip()) for name in settings.LOG_FOLDERS if name.strip()),
    ]


def validate_time_zone(name: str) -> None:
    if name != "UTC" and name not in available_timezones():
        raise ValidationError("There is no such time zone. Give a name such as Europe/Zurich.")


@track_changes(exclude=RUN_FIELDS)
class LogSource(PortalModel):
    """The logs of one batch system, of its CEs, or of both."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.CASCADE, related_name="log_sources")
    name = models.CharField(max_length=100)
    format = models.CharField(
        max_length=10,
        choices=FORMATS,
        default="lsf",
        help_text="Of the batch logs. CE logs are recognised by their content.",
    )
    paths = models.TextField(
        blank=True,
        max_length=10_000,
        help_text="One a line: a file, a folder, or a pattern such as /var/log/lsf/lsb.acct*. "
        "Leave it empty for a source whose logs are uploaded.",
    )
    time_zone = models.CharField(
        max_length=64,
        default="UTC",
        validators=[validate_time_zone],
        help_text="Of times that the batch log gives with no zone, as Slurm does: Europe/Zurich.",
    )
    is_virtual = models.BooleanField(
        "virtual", default=False, help_text="The jobs run on virtual machines."
    )
    enabled = models.BooleanField(
        default=True, help_text="Read on a schedule, and expected to give jobs."
    )
    last_read_at = models.DateTimeField("last read", null=True, editable=False)
    last_job_at = models.DateTimeField(
        "last gave a job", null=True, editable=False, help_text="When a run last stored a new job."
    )
    last_error = models.TextField(
        blank=True, editable=False, help_text="What the last run could not read."
    )
    unfinished = models.BooleanField(
        default=False, editable=False, help_text="A run is under way, or was interrupted."
    )

    class Meta:
        ordering = ["site_id", "name"]
        permissions = [("upload_log", "Can upload logs")]
        constraints = [
            models.UniqueConstraint(
                fields=["site", "name"],
                name="logsource_name_unique",
                violation_error_message="The site has a log source of this name already.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.paths = "\n".join(self.patterns)
        stored = LogSource.objects.filter(pk=self.pk).first()
        if stored and stored.site_id != self.site_id:
            raise ValidationError({"site": "A source cannot move, as its jobs would stay behind."})
        if self.site_id and not (stored and stored.paths == self.paths):
            self._check_paths()

    def _check_paths(self) -> None:
        folders = log_folders()
        if (user := current_user()) and user.is_limited:  # the rest holds other sites' logs
            folders = [folder / self.site.name for folder in folders]
        for pattern in self.patterns:
            if not is_within(fixed_part(pattern), folders) or ".." in Path(pattern).parts:
                raise ValidationError(
                    {
                        "paths": f"{pattern} is not a full path in a folder that may be read: "
                        f"{', '.join(map(str, folders))}. PORTAL_LOG_FOLDERS allows others."
                    }
                )

    @property
    def lock_name(self) -> str:
        """Held for as long as the source is being read."""
        return f"accounting.source:{self.pk}"

    @property
    def patterns(self) -> list[str]:
        return [line.strip() for line in self.paths.splitlines() if line.strip()]

    @property
    def reader(self) -> Reader:
        return READERS[self.format](ZoneInfo(self.time_zone))


class LogFile(PortalModel):
    """A log as known by its content, which stays one row when it is renamed or compressed."""

    owner_path = "source__site"

    source = models.ForeignKey(LogSource, models.CASCADE, related_name="files")
    path = models.TextField(help_text="Where it was last seen.")
    is_ce_log = models.BooleanField("CE log", default=False)
    read = models.PositiveBigIntegerField(default=0, help_text="Records: the sum of the next four.")
    stored = models.PositiveBigIntegerField(default=0, help_text="New jobs and CE records.")
    duplicates = models.PositiveBigIntegerField(default=0, help_text="Stored before.")
    skipped = models.PositiveBigIntegerField(
        default=0,
        help_text="Other events, job steps, jobs that never started, and those of frozen months.",
    )
    rejected = models.PositiveBigIntegerField(default=0, help_text="Malformed records.")
    frozen = models.PositiveBigIntegerField(
        "of frozen months", default=0, help_text="Those of the skipped that are of a frozen month."
    )
    lines = models.PositiveBigIntegerField(default=0, help_text="Whole lines read.")
    bytes_read = models.PositiveBigIntegerField(default=0, help_text="Once decompressed.")
    bytes_waiting = models.PositiveBigIntegerField(
        default=0, help_text="Of an unfinished last record, left for the next run."
    )
    read_at = models.DateTimeField("last grew", null=True)
    head_digest = models.CharField(max_length=32, editable=False)
    tail_digest = models.CharField(max_length=32, editable=False)
    # Of the files on disk that were read to their end. They are not opened again until they change.
    stamps = models.JSONField(default=list, editable=False)

    class Meta:
        ordering = ["-id"]
        default_permissions = ["view"]
        constraints = [
            models.CheckConstraint(
                condition=Q(read=F("stored") + F("duplicates") + F("skipped") + F("rejected")),
                name="logfile_every_record_accounted_for",
            )
        ]

    def __str__(self) -> str:
        return Path(self.path).name

    @property
    def position(self) -> Position:
        return Position(self.bytes_read, self.tail_digest)


class RejectedRecord(PortalModel):
    """A record that could not be read, kept so that it can be tried again."""

    owner_path = "file__source__site"

    file = models.ForeignKey(LogFile, models.CASCADE, related_name="rejected_records")
    line = models.PositiveBigIntegerField(help_text="Counted from 1.")
    reason = models.TextField()
    text = models.TextField()
    rejected_at = models.DateTimeField("rejected", auto_now_add=True)

    class Meta:
        ordering = ["-file_id", "line"]
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"
