"""What a site sends to APEL, and the record of what it has sent."""

import re
from datetime import date, datetime
from typing import Self

from django.core.exceptions import ValidationError
from django.core.serializers.json import DjangoJSONEncoder
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import Max, Q
from django.utils import timezone

from accounting.domain import message_formats as formats
from accounting.domain.attribution import machine_of
from accounting.domain.message_formats import Kind
from accounting.models.basis import HasBasis
from accounting.models.months import Month
from portal.core.models import PortalModel, Site, track_changes

PUBLISH_MONTH = "accounting.publish_month"
MAX_DAYS_OPEN = 10_000
MESSAGE_FORMATS = {
    formats.NORMALISED_V04.name: "Normalised summaries, v0.4",
    formats.NORMALISED_V03.name: "Normalised summaries, v0.3",
    formats.SUMMARIES_V04.name: "Summaries, v0.4",
    formats.SUMMARIES_V02.name: "Summaries, v0.2",
    formats.JOBS_V04.name: "Job records, v0.4",
    formats.JOBS_V03.name: "Job records, v0.3",
    formats.JOBS_CAR.name: "Job records, CAR XML",
}

# Of messages: those that stay in the outbox through a fault of their own.
KEPT_BACK = Q(error__gt="", outage=False)


@track_changes(exclude=["imported"])
class PublishingSettings(PortalModel):
    """A site's choices. A site with no row has the defaults."""

    owner_path = "site"

    site = models.OneToOneField(Site, models.CASCADE, related_name="publishing_settings")
    enabled = models.BooleanField(
        default=True, help_text="Untick to write no more of this site's messages to the outbox."
    )
    first_month = models.DateField(
        null=True,
        blank=True,
        help_text="Nothing is published until this is set, and earlier months never are. Give the "
        "month after the last one that another program publishes. Once in use, it cannot be "
        "cleared.",
    )
    close_after_days = models.PositiveSmallIntegerField(
        default=10,
        validators=[MaxValueValidator(MAX_DAYS_OPEN)],
        help_text="A month closes this many days after both its end and its first publication. "
        "Late jobs then still go by themselves, but any other change waits for your approval.",
    )
    message_format = models.CharField(
        max_length=20,
        choices=MESSAGE_FORMATS,
        default=formats.NORMALISED_V04.name,
        help_text="Choose summaries if you can: APEL cannot correct job records without a ticket. "
        "A month keeps the format that it was first published in.",
    )
    send_local_jobs = models.BooleanField(
        default=False, help_text="Also send the jobs that no CE record matches."
    )
    grace_hours = models.PositiveSmallIntegerField(
        "grace period",
        default=24,
        validators=[MaxValueValidator(31 * 24)],
        help_text="Hours from its end that a local job waits for a late CE record.",
    )
    include_vos = models.CharField(
        "only these VOs",
        max_length=2000,
        blank=True,
        help_text="Separated by commas. Leave empty to send all.",
    )
    exclude_vos = models.CharField(
        "not these VOs",
        max_length=2000,
        blank=True,
        help_text="Separated by commas. Has no effect while the list above has a VO.",
    )
    withhold_dns = models.BooleanField(
        "withhold DNs", default=False, help_text='Send "withheld" in place of each user\'s name.'
    )
    # What APEL's configuration said at the last import. The next one can then tell what an
    # operator has changed since.
    imported = models.JSONField(default=dict, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = "publishing settings"
        ordering = ["site__name"]

    def __str__(self) -> str:
        return f"Publishing of {self.site}"

    def clean(self) -> None:
        if isinstance(self.first_month, date):
            self.first_month = self.first_month.replace(day=1)
        elif self.pk and Publication.objects.filter(month__site=self.site_id).exists():
            # Or a file or a script that gives none would stop a site that is publishing.
            self.first_month = PublishingSettings.objects.get(pk=self.pk).first_month

    @classmethod
    def of(cls, site: Site) -> Self:
        return cls.objects.filter(site=site).first() or cls(site=site)


@track_changes(exclude=["retiring_since", "assumed_last_month"])
class SubmitHostSettings(PortalModel):
    """One CE's exception to its site's settings, so that a site can move one CE at a time."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.CASCADE, related_name="submit_host_settings")
    submit_host = models.CharField(
        max_length=255,
        help_text="A CE's host name, or local-batch. A whole ceID is cut down to its host name.",
    )
    first_month = models.DateField(
        null=True,
        blank=True,
        help_text="Takes the place of the site's first month. Whatever the portal has published "
        "of this CE's earlier months is withdrawn, from closed months once you approve.",
    )
    last_month = models.DateField(
        null=True,
        blank=True,
        help_text="For a CE that is retired. Its later jobs are not published, and its silence "
        "raises no finding.",
    )
    held_back = models.BooleanField(
        default=False,
        help_text="Publish none of this CE's jobs, and withdraw those that the portal has "
        "published, from closed months once you approve. To keep its past, retire it instead.",
    )
    # From when the CE is retired until its last run is done.
    retiring_since = models.DateTimeField(null=True, editable=False)
    # Meanwhile, a last month that equals this was nobody's choice, and follows the CE's last job.
    assumed_last_month = models.DateField(null=True, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = "submit host settings"
        ordering = ["site__name", "submit_host"]
        constraints = [
            models.UniqueConstraint(
                fields=["site", "submit_host"],
                name="submit_host_settings_unique",
                violation_error_message="This submit host has settings already. Change those.",
            )
        ]

    def __str__(self) -> str:
        return f"Publishing of {self.submit_host}"

    def clean(self) -> None:
        if isinstance(self.first_month, date):
            self.first_month = self.first_month.replace(day=1)
        if isinstance(self.last_month, date):
            self.last_month = self.last_month.replace(day=1)
            if isinstance(self.first_month, date) and self.last_month < self.first_month:
                raise ValidationError({"last_month": "The last month is before the first."})
        if self.submit_host:
            self.submit_host = machine_of(self.submit_host)
            if not re.fullmatch(r"[\w.-]+|\[[\w:.]+\]", self.submit_host):
                raise ValidationError(
                    {"submit_host": "Give one host name, such as ce.example.org."}
                )


class PublicationManager(models.Manager["Publication"]):
    def get_queryset(self) -> models.QuerySet["Publication"]:
        return super().get_queryset().defer("ledger")

    def latest_of(self, months: models.QuerySet[Month]) -> models.QuerySet["Publication"]:
        """Give the latest publication of each of these months."""
        by_month = self.filter(month__in=months).order_by().values("month")
        return self.filter(pk__in=by_month.annotate(latest=Max("pk")).values("latest"))


class Publication(HasBasis):
    """One time that a month was written to the outbox."""

    owner_path = "month__site"

    month = models.ForeignKey(Month, models.CASCADE, related_name="publications")
    message_format = models.CharField(max_length=20, choices=MESSAGE_FORMATS)
    published_at = models.DateTimeField("published", default=timezone.now)
    first_published_at = models.DateTimeField(
        "first published", default=timezone.now, help_text="That of the month's first publication."
    )
    complete = models.BooleanField(
        default=False, help_text="If it was cut short, the next publication makes up for it."
    )
    resend = models.BooleanField(
        default=False,
        help_text="A message was lost or arrived out of turn, so the month will go again in full.",
    )
    jobs = models.BigIntegerField(help_text="What the whole month adds up to at APEL after this.")
    totals = models.JSONField(help_text="By VO and benchmark type; durations in seconds.")
    # For each CE and VO: those two, the jobs, the core-seconds and the work.
    figures = models.JSONField(default=list, editable=False)
    days = models.JSONField(
        default=dict,
        help_text="For job records: each day's jobs, their fingerprint, and when they last went.",
    )
    # The summaries, sync records and keys of job records that APEL has. They hold DNs, so they are
    # never shown, and only a month's latest publication keeps them.
    ledger = models.JSONField(default=dict, editable=False)
    # The `Terms` on which the month may go without approval, and since when they have stood.
    agreed_terms = models.JSONField(default=dict, editable=False, encoder=DjangoJSONEncoder)
    agreed_at = models.DateTimeField(default=timezone.now, editable=False)
    # A restore came after it, so the portal may lack jobs that it counts.
    predates_restore = models.BooleanField(default=False, editable=False)
    # Examples of ids that two clusters' job records share, so that APEL keeps only one of them.
    overwritten_ids = models.JSONField(default=list, editable=False)
    # The jobs that a fault kept out, by the name of each `Omission`. Null if it is not known.
    held_back = models.JSONField(null=True, editable=False)
    # When its last message left. It is noted here once retention removes the messages.
    left_at = models.DateTimeField(null=True, editable=False)

    objects = PublicationManager()

    class Meta:
        ordering = ["-id"]
        default_permissions = ["view"]
        permissions = [("publish_month", "Can publish and send to APEL")]

    def __str__(self) -> str:
        return f"{self.month}, published {self.published_at:%Y-%m-%d %H:%M}"

    def time_of(self, day: date) -> datetime | None:
        """Tell when the jobs that ended on a day had last gone to the outbox."""
        if self.published_at.date() < day:
            return None
        if not self.days:  # summaries cover the whole month each time
            return self.published_at
        state = self.days.get(day.isoformat())
        return datetime.fromisoformat(state["published_at"]) if state else None


class Review(PortalModel):
    """What was last found of a month that may need approval, so that no page reads it again."""

    owner_path = "publication__month__site"

    publication = models.OneToOneField(Publication, models.CASCADE, related_name="review")
    key = models.CharField(max_length=64, help_text="A digest of all that it was judged by.")
    causes = models.JSONField(help_text="Why it waits. Empty if it does not.")
    figures = models.JSONField(help_text="What APEL would be given.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Review of {self.publication.month}"


class OutboxMessage(PortalModel):
    """What became of one message. Its text is a file in the outbox, until it is sent."""

    owner_path = "publication__month__site"

    publication = models.ForeignKey(Publication, models.CASCADE, related_name="messages")
    name = models.CharField(
        max_length=32, db_index=True, help_text="In the outbox, and APEL's empaid for it."
    )
    kind = models.CharField(max_length=10, choices=[(kind.value, kind.value) for kind in Kind])
    records = models.PositiveIntegerField()
    sent_at = models.DateTimeField(
        "sent", null=True, help_text="When the broker took it, or when it was found to have gone."
    )
    broker_id = models.CharField(
        max_length=100, blank=True, help_text="Empty if another sender, such as SSM, took it."
    )
    error = models.TextField(blank=True, help_text="Why the last attempt to send it failed.")
    outage = models.BooleanField(
        default=False, help_text="The error stopped all sending, and is no fault of this message."
    )

    class Meta:
        ordering = ["-id"]
        default_permissions = ["view"]
        indexes = [
            models.Index(fields=["publication"], condition=Q(sent_at=None), name="message_waiting")
        ]

    def __str__(self) -> str:
        return self.name

    def save_as(self, name: str) -> None:
        self.name = name
        self.save()
