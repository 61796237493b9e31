"""How far each log file has been read, and the records in it that were rejected."""

from pathlib import Path

from django.db import models
from django.db.models import F, Q

from accounting.domain.positions import Position
from accounting.models.sources import LogSource
from portal.core.models import PortalModel

COUNT_FIELDS = ("read", "stored", "duplicates", "skipped", "rejected", "frozen")
POSITION_FIELDS = (
    "bytes_read",
    "bytes_cut",
    "tail_digest",
    "checksum",
    "context",
    "context_offset",
)
PROGRESS_FIELDS = (
    *COUNT_FIELDS,
    *POSITION_FIELDS,
    *("lines", "bytes_waiting", "stamps", "bookmark", "rewound"),
)
STAMPS_KEPT = 4  # a log may be on disk as several copies


class LogFile(PortalModel):
    """A log as known by its content, which stays one row when it is renamed or compressed."""

    class Kind(models.TextChoices):
        FILE = "file"
        UPLOAD = "upload"
        ARC_DATABASE = "arc_database", "ARC's database"
        JOB_FOLDER = "job_folder", "Folder of per-job files"
        SHIPPED_FILE = "shipped_file"
        SHIPPED_RECORDS = "shipped_records"  # from a database, a folder or sacct on another host

    # The kinds that are read byte by byte, and those of them that the portal opens itself.
    LOCAL_LOGS = (Kind.FILE, Kind.UPLOAD)
    LOGS = (*LOCAL_LOGS, Kind.SHIPPED_FILE)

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
    # With those above, these four are the `position`.
    bytes_cut = models.PositiveBigIntegerField(default=0, editable=False)
    checksum = models.PositiveBigIntegerField(null=True, editable=False)
    context = models.BinaryField(default=b"")
    context_offset = models.PositiveBigIntegerField(default=0, editable=False)
    # When its first record ended, in a format whose jobs may lie in several logs, or else 0.
    first_end = models.PositiveBigIntegerField(default=0, editable=False)
    # Of the files on disk that were read to their end.
    stamps = models.JSONField(default=list, editable=False)
    # Of its first kilobyte, once it has one. That tells apart the logs that share a first line.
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
    def place(self) -> Position:
        """The position less its context, which may be large."""
        checksum = self.checksum if self.bytes_read else 0
        return Position(self.bytes_read, self.bytes_cut, self.tail_digest, checksum)

    @property
    def position(self) -> Position:
        lag = self.bytes_read - self.context_offset
        return self.place._replace(context=bytes(self.context), context_lag=lag)

    @property
    def host(self) -> str:
        """The host whose shipper sent it, or nothing if it was read on the portal's."""
        is_shipped = self.kind in (self.Kind.SHIPPED_FILE, self.Kind.SHIPPED_RECORDS)
        return self.path.partition(":")[0] if is_shipped else ""

    @property
    def finished_stamps(self) -> list[str]:
        """Those of the files that need not be opened again until they change."""
        # A release stamped a file as finished even while its last record waited.
        stamps = self.stamps[:-1] if self.bytes_waiting else self.stamps
        return [] if self.rewound else stamps

    @property
    def awaits_replacing(self) -> bool:
        return self.replaces and (self.rewound or not self.bytes_read)

    def add_stamp(self, stamp: str) -> None:
        """Keep the latest stamp of each file, which its first part tells."""
        if inode := stamp.partition(":")[0]:
            others = [each for each in self.stamps if each.partition(":")[0] != inode]
            self.stamps = [*others, stamp][-STAMPS_KEPT:]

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
