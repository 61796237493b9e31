"""A federation's sites: ours, and collected ones that run elsewhere."""

from datetime import date
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from accounting.domain.periods import add_months
from portal.core.fields import EncryptedField
from portal.core.models import Site, track_changes
from portal.federations.domain.contributions import Tenure
from portal.federations.models.federations import Federation, FederationPart, validate_name

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def validate_address(url: str) -> None:
    URLValidator(["http", "https"], message="Give a whole URL, such as https://example.org/.")(url)
    if "@" in urlsplit(url).netloc:
        raise ValidationError("A URL cannot hold a user name or password.")


class Member(FederationPart):
    joined = models.DateField(
        null=True,
        blank=True,
        help_text="Its work counts for the federation from this month on. Empty for always.",
    )
    left = models.DateField(
        null=True,
        blank=True,
        help_text="The month in which it left, which is the last whose work counts.",
    )

    class Meta:
        abstract = True

    def clean(self) -> None:
        for name in ("joined", "left"):
            if isinstance(month := getattr(self, name), date):
                setattr(self, name, month.replace(day=1))
        if (
            isinstance(self.joined, date)
            and isinstance(self.left, date)
            and self.left < self.joined
        ):
            raise ValidationError({"left": "A site cannot leave before it has joined."})

    @property
    def tenure(self) -> Tenure:
        return Tenure(self.joined or date.min, self.left or date.max)


@track_changes()
class Membership(Member):
    """One of this portal's own sites in a federation."""

    part_of = "federation"

    federation = models.ForeignKey(Federation, models.CASCADE, related_name="memberships")
    site = models.ForeignKey(Site, models.CASCADE, related_name="memberships")

    class Meta:
        ordering = ["federation__name", "site__name"]
        constraints = [
            models.UniqueConstraint(
                fields=["federation", "site"],
                name="membership_unique",
                violation_error_message="The site is in this federation already.",
            )
        ]

    def __str__(self) -> str:
        return f"{self.site} in {self.federation}"

    @property
    def name(self) -> str:
        return self.site.name

    def clean(self) -> None:
        super().clean()
        collected = CollectedSite.objects.filter(federation=self.federation_id)
        if self.site_id and collected.filter(name__iexact=self.site.name):
            raise ValidationError({"site": "It is a collected site too, and would count twice."})


class CollectedSiteQuerySet(models.QuerySet["CollectedSite"]):
    def with_parts(self) -> "CollectedSiteQuerySet":
        """Load what has been collected too, less the resources' text."""
        return self.select_related("federation", "crr", "usage").defer("crr__versions")


@track_changes()
class CollectedSite(Member):
    """A federation's site that runs elsewhere. Nothing is published for it."""

    part_of = "federation"

    federation = models.ForeignKey(Federation, models.CASCADE, related_name="collected_sites")
    name = models.CharField(
        max_length=100, validators=[validate_name], help_text="As its CRR file and its portal say."
    )
    crr_url = models.CharField(
        "CRR URL",
        max_length=2000,
        validators=[validate_address],
        help_text="On a host that PORTAL_CRR_IMPORT_HOSTS allows.",
    )
    portal_url = models.CharField(
        "portal's address",
        max_length=2000,
        blank=True,
        validators=[validate_address],
        help_text="Of the Site Portal that has its usage, such as https://portal.example.org. "
        "Without one, none of its work is counted.",
    )
    token = EncryptedField(help_text="A read-only API token of a viewer at that portal.")

    objects = CollectedSiteQuerySet.as_manager()

    class Meta:
        ordering = ["federation__name", "name"]
        constraints = [
            models.UniqueConstraint(
                "federation",
                Lower("name"),
                name="collected_site_name_unique",
                violation_error_message="The federation has a site of this name already.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        super().clean()
        if Membership.objects.filter(federation=self.federation_id, site__name__iexact=self.name):
            raise ValidationError({"name": "The federation has a site of this name already."})
        if self.portal_url and (fault := self._token_fault()):
            raise ValidationError({"token": fault})

    @property
    def is_followed(self) -> bool:
        """A site that has left is asked for one more month, in which its last jobs come in."""
        return not self.left or timezone.now().date() < add_months(self.left, 2)

    def _token_fault(self) -> str:
        if not self.token:
            return "The portal gives its usage only to a token. With none, leave its address out."
        # Otherwise whoever may edit this could have the stored token sent to a host of their own.
        if stored := CollectedSite.objects.filter(pk=self.pk, token=self.token).first():
            is_same = stored.portal_url == self.portal_url
            return "" if is_same else "The portal's address has changed, so enter the token again."
        if not all("!" <= character <= "~" for character in self.token.reveal()):
            return "A token is one word of ASCII, with no space or line break."
        if self.portal_url.lower().startswith("http:") and not _is_loopback(self.portal_url):
            return "A token is sent only to an address that starts with https://."
        return ""


def _is_loopback(url: str) -> bool:
    try:
        return urlsplit(url).hostname in _LOOPBACK
    except ValueError:
        return False
