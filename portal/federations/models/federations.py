from django.core.validators import RegexValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower

from portal.core.errors import Refusal
from portal.core.models import PortalModel, Renamable, Site, User, track_changes

EDITING = ("add", "change", "delete")

validate_name = RegexValidator(
    r"\A[A-Za-z0-9][A-Za-z0-9._+-]*\Z",
    "A name has letters, digits and . _ + - and starts with a letter or digit.",
)


@track_changes(exclude=["former_names"])
class Federation(PortalModel, Renamable):
    """Sites that make their pledges together, as WLCG's Tier-2 sites do."""

    closed_to_limited = EDITING

    name = models.CharField(
        max_length=100, validators=[validate_name], help_text="As in CRIC, such as DE-DESY-T2."
    )
    description = models.CharField(max_length=200, blank=True)
    is_public = models.BooleanField(
        "public",
        default=False,
        help_text="Anyone may download all its sites' resources, as /federations/NAME.json.",
    )
    sites = models.ManyToManyField(Site, through="Membership", related_name="federations")

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                name="federation_name_unique",
                violation_error_message="There is a federation of this name already.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def visible_rows(cls, user: User) -> Q:
        """Require a limited user to have all our sites in it, since totals give each away."""
        if not user.is_limited:
            return Q()
        with_theirs = cls.objects.filter(sites__operators=user)
        with_others = cls.objects.filter(sites__in=Site.objects.exclude(operators=user))
        return Q(pk__in=with_theirs) & ~Q(pk__in=with_others)


def find_federation(name: str) -> Federation:
    """Give the federation of this name, in any letter case."""
    if federation := Federation.objects.filter(name__iexact=name).first():
        return federation
    known = ", ".join(Federation.objects.values_list("name", flat=True))
    others = f"These are known: {known}." if known else "None has been added yet."
    raise Refusal(f'There is no federation "{name}". {others}')


class FederationPart(PortalModel):
    """A row with a `federation`, which is seen by those who may see that."""

    closed_to_limited = EDITING

    class Meta:
        abstract = True

    @classmethod
    def visible_rows(cls, user: User) -> Q:
        federations = Federation.objects.filter(Federation.visible_rows(user))
        return Q(federation__in=federations) if user.is_limited else Q()
