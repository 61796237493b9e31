"""What each site has published, and what it still owes."""

import json
from datetime import timedelta

from django.db import models
from django.utils import timezone

from crr.domain import rules
from crr.domain.changes import Change, compare
from crr.domain.entries import DOCUMENT, Json
from portal.core.actor import current_channel, current_user
from portal.core.errors import Refusal
from portal.core.models import PortalModel, Site
from portal.core.validation import as_validation_error

REPUBLISH_EVERY = timedelta(hours=1)
MAX_AGE = 2 * REPUBLISH_EVERY
MAX_DELAY = timedelta(seconds=30)  # a change is normally out within a second or two


class PublicationQuerySet(models.QuerySet["Publication"]):
    def lock(self, site_id: int) -> "Publication":
        """Lock the site's row until the transaction ends.

        Editors and publishers all take it first, so they take turns: no document is made from
        half an edit, and none is written after a newer one.
        """
        return self.select_for_update().order_by().get_or_create(site_id=site_id)[0]


class Publication(PortalModel):
    """The state of one site's document."""

    owner_path = "site"

    site = models.OneToOneField(Site, models.CASCADE, related_name="publication")
    published_at = models.DateTimeField(
        "published", null=True, help_text="The document's publication_time."
    )
    unpublished_since = models.DateTimeField(
        null=True, help_text="When the oldest change that the document lacks was made."
    )
    unpublished_by = models.JSONField(default=list, help_text="Who made the changes that it lacks.")
    own_keys = models.JSONField(
        "top-level keys",
        default=dict,
        blank=True,
        help_text='Published beside computingresources, as a JSON object: {"contact": "ops"}.',
    )

    objects = PublicationQuerySet.as_manager()

    class Meta:
        ordering = ["site"]
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"CRR of {self.site}"

    def clean(self) -> None:
        with as_validation_error("own_keys"):
            self.own_keys = rules.own_keys(DOCUMENT, self.own_keys)

    def note_change(self) -> None:
        user, channel = current_user(), current_channel()
        author = f"{user.username} ({channel})" if user else str(channel)
        if author not in self.unpublished_by:
            self.unpublished_by.append(author)
        self.unpublished_since = self.unpublished_since or timezone.now()
        self.save()

    @property
    def problem(self) -> str:
        """Why the document is not fresh; empty if it is, or is just about to be."""
        now = timezone.now()
        if since := self.unpublished_since:
            waiting = f"A change has waited to be published since {since:%Y-%m-%d %H:%M} UTC."
            return waiting if now - since > MAX_DELAY else ""
        if self.published_at is None:
            return "It has never been published."
        if now - self.published_at > MAX_AGE:
            return f"It was last published at {self.published_at:%Y-%m-%d %H:%M} UTC."
        return ""


class Revision(PortalModel):
    """A published document that differed from the one before in more than its time."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.CASCADE, related_name="crr_revisions")
    number = models.PositiveIntegerField(help_text="Counted from 1 for each site.")
    published_at = models.DateTimeField("published")
    authors = models.CharField(
        "who", blank=True, help_text="Whose changes it holds, and by what route."
    )
    summary = models.CharField(help_text="The first of its changes, and how many more it holds.")
    # Text, since PostgreSQL's JSON type would lose the order of resources and shares.
    text = models.TextField(help_text="The document in form 1.2, without publication_time.")

    class Meta:
        ordering = ["-id"]
        default_permissions = ["view"]
        constraints = [
            models.UniqueConstraint(fields=["site", "number"], name="revision_number_unique")
        ]

    def __str__(self) -> str:
        return f"{self.site} revision {self.number}"

    @property
    def document(self) -> Json:
        return json.loads(self.text)

    def changes(self) -> list[Change]:
        previous = Revision.objects.filter(site=self.site_id, number__lt=self.number).first()
        return compare(previous.document if previous else {}, self.document)

    def changes_since(self, number: int) -> list[Change]:
        """What differs from another of the site's revisions, earlier or later, to this one."""
        other = Revision.objects.filter(site=self.site_id, number=number).first()
        if other is None:
            raise Refusal(f"{self.site} has no revision {number}.")
        return compare(other.document, self.document)
