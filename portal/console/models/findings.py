from django.db import models
from django.db.models import Case, When
from django.utils import timezone

from portal.console.domain.rules import Severity
from portal.core.models import ScopedRecord, track_changes

# What the checks write. Operators write only the reason for a silence.
OBSERVED = ["rule", "severity", "owner", "subject", "message", "evidence", "way_out"]
FIX = ["fix_label", "fix_url"]
STATE = ["key", "scope", "is_open", "first_seen_at", "emailed_at", "posted_at"]


class FindingQuerySet(models.QuerySet["Finding"]):
    def needing_attention(self) -> "FindingQuerySet":
        return self.filter(is_open=True, silence_reason="")


@track_changes(exclude=[*OBSERVED, *FIX, *STATE])
class Finding(ScopedRecord):
    """Something that needs an operator's attention. It goes by itself once that is put right."""

    key = models.CharField(max_length=64, unique=True, editable=False)
    rule = models.CharField(max_length=40, editable=False, help_text="The check that found it.")
    severity = models.CharField(
        max_length=10, choices={level.value: level.value for level in Severity}, editable=False
    )
    owner = models.TextField("site or cloud group", editable=False)
    subject = models.TextField(editable=False, help_text="The queue, VO, cloud or source.")
    message = models.TextField("what is wrong", editable=False)
    evidence = models.TextField(editable=False)
    way_out = models.TextField(editable=False)
    fix_label = models.TextField(editable=False)
    fix_url = models.TextField(editable=False, help_text="The admin page on which to put it right.")
    first_seen_at = models.DateTimeField("first seen", default=timezone.now, editable=False)
    # A silenced finding is kept after it has gone, so that it is still silenced if it returns.
    is_open = models.BooleanField("open", default=True, editable=False)
    silence_reason = models.CharField(
        "reason to silence it",
        max_length=500,
        blank=True,
        help_text="With a reason, it leaves the dashboard and the alerts. Empty it to undo that.",
    )
    emailed_at = models.DateTimeField("e-mailed", null=True, editable=False)
    posted_at = models.DateTimeField("sent to the webhook", null=True, editable=False)

    objects = FindingQuerySet.as_manager()

    class Meta:
        ordering = [
            Case(*(When(severity=level.value, then=rank) for rank, level in enumerate(Severity))),
            "owner",
            "rule",
            "subject",
        ]
        default_permissions = ["change", "view"]

    def __str__(self) -> str:
        return self.message

    @property
    def is_silenced(self) -> bool:
        return bool(self.silence_reason)
