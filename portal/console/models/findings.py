from django.db import models
from django.db.models import Case, Q, When
from django.utils import timezone

from portal.console.domain.rules import Rule, Severity
from portal.core.actor import current_user
from portal.core.errors import Refusal
from portal.core.models import ScopedRecord, User, track_changes

# What the checks write. Operators write only the reason for a silence.
OBSERVED = ["rule", "severity", "owner", "subject", "message", "evidence", "way_out"]
FIX = ["fix_label", "fix_url"]
STATE = ["key", "scope", "found_by", "is_open", "first_seen_at", "emailed_at", "posted_at"]


class FindingQuerySet(models.QuerySet["Finding"]):
    def needing_attention(self) -> "FindingQuerySet":
        return self.filter(is_open=True, silence_reason="")

    def failed_checks(self) -> "FindingQuerySet":
        return self.filter(is_open=True, rule=Rule.CHECK_FAILED)


@track_changes(exclude=[*OBSERVED, *FIX, *STATE])
class Finding(ScopedRecord):
    """Something that needs an operator's attention. It goes by itself once that is put right."""

    key = models.CharField(max_length=64, unique=True, editable=False)
    rule = models.CharField(max_length=40, editable=False, help_text="The check that found it.")
    found_by = models.CharField(max_length=40, default="", editable=False)  # a name in CHECKS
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

    @classmethod
    def visible_rows(cls, user: User) -> Q:
        """Show a failed check to everyone, since it has looked at nobody's site."""
        own = super().visible_rows(user)
        return own | Q(rule=Rule.CHECK_FAILED) if user.is_limited else own

    @property
    def is_silenced(self) -> bool:
        return bool(self.silence_reason)

    def silence(self, reason: str) -> None:
        """Store the reason for a silence. An empty one ends the silence."""
        if not self.scope and (user := current_user()) and user.is_limited:
            raise Refusal("This finding concerns every site, so a limited user cannot silence it.")
        self.silence_reason = reason
        self.save(update_fields=["silence_reason"])  # the checks may have written the rest since
