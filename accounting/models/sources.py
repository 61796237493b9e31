"""Where logs come from."""

from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator, validate_slug
from django.db import models

from accounting.domain.log_formats import format_choices
from accounting.domain.paths import check_descents, fixed_part, is_within
from portal.core.actor import current_user
from portal.core.models import PortalModel, Site, track_changes
from portal.core.validation import as_validation_error

MAX_CLUSTER_LENGTH = 40
RUN_FIELDS = ["last_read_at", "last_job_at", "last_error", "unfinished"]
STAYS_AT_ITS_SITE = (
    'An edit would leave its jobs behind. Use "Move to another site", or accounting_move.'
)


def log_folders() -> list[Path]:
    """The only folders in which a log source may read."""
    return [
        settings.DATA_DIR / "logs",
        *(Path(name.strip()) for name in settings.LOG_FOLDERS if name.strip()),
    ]


def validate_time_zone(name: str) -> None:
    if name != "UTC" and name not in available_timezones():
        raise ValidationError("There is no such time zone. Give a name such as Europe/Zurich.")


@track_changes(exclude=[*RUN_FIELDS, "has_namesake"])
class LogSource(PortalModel):
    """The logs of one batch system, of its CEs, or of both."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.CASCADE, related_name="log_sources")
    name = models.CharField(max_length=100)
    format = models.CharField(
        max_length=10,
        choices=format_choices,
        default="lsf",
        help_text="Of the batch logs. CE logs are recognised by their content.",
    )
    paths = models.TextField(
        blank=True,
        max_length=10_000,
        help_text="One a line: a file, a folder, or a pattern such as /var/log/lsf/lsb.acct*. "
        "Leave it empty if the logs are on another host.",
    )
    time_zone = models.CharField(
        max_length=64,
        default="UTC",
        validators=[validate_time_zone],
        help_text="Of times that the batch log gives with no zone, as Slurm does: Europe/Zurich.",
    )
    cluster = models.CharField(
        max_length=MAX_CLUSTER_LENGTH,
        blank=True,
        default="",
        validators=[validate_slug],
        help_text="Needed only if the site has several batch systems that count job ids apart. "
        "Give a batch log's source and those of its CEs the same one.",
    )
    submit_host = models.CharField(
        max_length=255,
        blank=True,
        default="",
        validators=[RegexValidator(r"\A[!-~]+\Z", "A submit host has no spaces or accents.")],
        help_text="What APEL calls the CE of the grid jobs in HTCondor's history. If it is empty, "
        "each job's own host gives HOST:9619/HOST-condor. It applies to jobs read from then on.",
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
    # Another site has a source of this name. It is stored so that a list needs no query a row.
    has_namesake = models.BooleanField(default=False, editable=False)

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
        return f"{self.name} ({self.site})" if self.has_namesake else self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        namesakes = LogSource.objects.filter(name=self.name).exclude(pk=self.pk)
        self.has_namesake = namesakes.update(has_namesake=True) > 0
        super().save(*args, **kwargs)

    def clean(self) -> None:
        self.paths = "\n".join(self.patterns)
        stored = LogSource.objects.filter(pk=self.pk).first()
        if stored and stored.site_id != self.site_id:
            raise ValidationError({"site": STAYS_AT_ITS_SITE})
        if stored and stored.format != self.format and stored.has_jobs():
            raise ValidationError(
                {
                    "format": f"The source has stored or forgotten jobs of the format "
                    f"{stored.format}. Use another source for logs of another format."
                }
            )
        if self.site_id and not (stored and stored.paths == self.paths):
            self._check_paths()

    def has_jobs(self) -> bool:
        """Tell whether it has stored jobs, or forgotten ones that can be read back."""
        copies = self.forgettings.filter(jobs__gt=0, copy_bytes__gt=0)
        return self.accounts.exists() or copies.exists()

    def _check_paths(self) -> None:
        folders = log_folders()
        if (user := current_user()) and user.is_limited:  # the rest holds other sites' logs
            folders = self.site.own_folders(folders)
        if self.patterns and not folders:
            raise ValidationError(
                {"paths": "This site has no log folder. An administrator sets it on its page."}
            )
        for pattern in self.patterns:
            with as_validation_error("paths"):
                check_descents(pattern)
            if not is_within(fixed_part(pattern), folders) or ".." in Path(pattern).parts:
                raise ValidationError(
                    {
                        "paths": f"{pattern} is not a full path in a folder that may be read: "
                        f"{', '.join(map(str, folders))}. PORTAL_LOG_FOLDERS allows others."
                    }
                )

    def takes_inventory_of(self, system: str) -> bool:
        """A source that reads no batch system's log may be in front of any."""
        return self.format in (system, "records") or self.is_arc

    @property
    def lock_name(self) -> str:
        """The lock that is held for as long as the source is being read."""
        return f"accounting.source:{self.pk}"

    @property
    def patterns(self) -> list[str]:
        return [line.strip() for line in self.paths.splitlines() if line.strip()]

    @property
    def is_arc(self) -> bool:
        return self.format in ("arc", "arc-ce")
