"""The names that no page shows any more, which are kept for rules, logs and APEL alone."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING

from django.db import models
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from accounting.domain.entries import Rejection
from accounting.domain.pseudonyms import DIGITS, PREFIX, Alias, ErasedNames
from accounting.models.months import Month
from portal.core.errors import Refusal
from portal.core.fields import EncryptedField
from portal.core.models import PortalModel, Site

if TYPE_CHECKING:
    from accounting.models.publishing import Publication

MAY_ERASE = "accounting.add_erasure"


def pseudonym_of(name: str) -> str:
    """It is the same at every site, and tells nothing without the portal's secret key."""
    return (
        PREFIX + salted_hmac("accounting.pseudonym", name, algorithm="sha256").hexdigest()[:DIGITS]
    )


class Erasure(PortalModel):
    """One name that a pseudonym has replaced at one site."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.CASCADE, related_name="erasures")
    pseudonym = models.CharField(max_length=32)
    name = EncryptedField(editable=False)
    # By which the name is known if it must be entered again, after the loss of its key.
    digest = models.CharField(max_length=64, editable=False)
    # Each month that has gone to APEL with the name, and the `mark_of` its publications.
    sent_months = models.JSONField(default=dict, editable=False)
    requested_at = models.DateTimeField("requested", auto_now_add=True)
    is_in_force = models.BooleanField(
        default=False, editable=False, help_text="Jobs and summaries have the pseudonym."
    )
    finished_at = models.DateTimeField("finished", null=True, editable=False)

    class Meta:
        ordering = ["-id"]
        default_permissions = ["view", "add", "delete"]
        constraints = [models.UniqueConstraint(fields=["site", "pseudonym"], name="erasure_unique")]

    def __str__(self) -> str:
        return f"{self.pseudonym} at {self.site}"

    @property
    def alias(self) -> Alias:
        try:
            return Alias(self.name.reveal(), self.pseudonym)
        except Refusal:
            raise Refusal(
                f"The portal lacks the key to the name of {self}, which its logs and rules need. "
                "Add that key to PORTAL_ENCRYPTION_KEYS, erase the name again, or delete "
                "the erasure."
            ) from None

    @property
    def has_name(self) -> bool:
        with suppress(Refusal):
            return bool(self.alias)
        return False

    def digest_of(self, name: str) -> str:
        return sha256(f"{self.pseudonym} {name}".encode()).hexdigest()

    @staticmethod
    def mark_of(last: "Publication") -> int:
        """It changes if the month is taken back or released, and so starts anew at APEL."""
        return int(last.first_published_at.timestamp())


class FrozenNames(PortalModel):
    """The names with which a frozen month went to APEL. Its summaries have pseudonyms."""

    owner_path = "month__site"

    month = models.OneToOneField(Month, models.CASCADE, related_name="frozen_names")
    by_pseudonym = models.JSONField(editable=False)

    class Meta:
        verbose_name_plural = "frozen names"
        default_permissions = ()

    def __str__(self) -> str:
        return f"Names of {self.month}"


def names_of(erasures: QuerySet[Erasure]) -> ErasedNames:
    return ErasedNames(erasure.alias for erasure in erasures)


def erased_names(site_id: int) -> ErasedNames:
    return names_of(Erasure.objects.filter(site=site_id, is_in_force=True))


def revealer(site_id: int) -> Callable[[str], str]:
    """Give the function that puts erased names back in a text. It loads them only at need."""
    names = cache(lambda: names_of(Erasure.objects.filter(site=site_id)))
    return lambda text: names().reveal(text) if PREFIX in text else text


def without_erased(site_id: int, rejections: Sequence[Rejection]) -> Sequence[Rejection]:
    if not (rejections and (names := erased_names(site_id))):
        return rejections
    return [
        Rejection(index, *names.hide_in_rejection(text, reason))
        for index, text, reason in rejections
    ]
