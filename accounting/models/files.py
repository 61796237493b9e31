"""How far each log file has been read, and the records in it that were rejected."""

from pathlib import Path

from django.db import models
from django.db.models import F, Q

from accounting.domain.entries import Position
from accounting.models.sources import LogSource
from portal.core.models import PortalModel

COUNT_FIELDS = ("read", "stored", "duplicates", "skipped", "rejected", "frozen")
POSITION_FIELDS = ("lines", "bytes_read", "bytes_waiting", "tail_digest", "stamps", "bookmark")
PROGRESS_FIELDS = (*COUNT_FIELDS, *POSITION_FIELDS, "opening_digest", "rewound")


class LogFile(PortalModel):
    """A log as known by its content, which stays one row when it is renamed or compressed."""

    class Kind(models.TextChoices):
        FILE = "file"
        UPLOAD = "upload"
        ARC_DATABASE = "arc_database", "ARC's database"
        JOB_FOLDER = "job_folder", "Folder of per-job files"
        SHIPPED_FILE = "shipped_file"
        SHIPPED_RECORDS = "shipped_records"  # from a database, a folder or sacct on another host

    # The kinds that the portal opens itself, and reads byte by byte.
    FOLLOWED = (Kind.FILE, Kind.UPLOAD)

    owner_path = "source__site"

    source = models.ForeignKey(LogSource, models.CASCADE, related_name="files")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.FILE, editable=False)
    path = models.TextField(help_text="Where it was last seen.")
    is_ce_log = models.BooleanField("CE log", default=False)
    read = models.PositiveBigIntegerField(default=0, help_text="Records: the sum of the next four.")
    stored = models.PositiveBigIntegerField(default=0, help_text="New or replaced records.")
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
    # Of its first kilobyte, once that is read. It tells apart the logs that share a first line.
    opening_digest = models.CharField(max_length=32, default="", editable=False)
    # Where reading resumes in what is not read byte by byte, such as a database or a folder.
    bookmark = models.JSONField(default=dict, editable=False)
    # The time of its newest job or CE record, where that is known.
    latest_time = models.BigIntegerField(null=True, editable=False)
    rewound = models.BooleanField(
        default=False, help_text="The next run that finds it reads it from its start."
    )
    # How much of it had been read before it was rewound, and whether that part replaces jobs.
    reread_bytes = models.PositiveBigIntegerField(default=0, editable=False)
    replaces = models.BooleanField(default=False, editable=False)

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

    def start_over(self) -> None:
        """Drop the position, the counts and the rejected records. Call it in a transaction."""
        self.reread_bytes = max(self.reread_bytes, self.bytes_read)
        for name in PROGRESS_FIELDS:
            setattr(self, name, self._meta.get_field(name).get_default())  # type: ignore[union-attr]
        LogFile.objects.filter(pk=self.pk).update(
            **{name: getattr(self, name) for name in (*PROGRESS_FIELDS, "reread_bytes")}
        )
        self.rejected_records.all().delete()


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
