from datetime import datetime

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import Q

from portal.core.errors import Refusal
from portal.core.fields import MAX_SECRET_LENGTH, EncryptedField
from portal.core.models import PortalModel, track_changes
from portal.core.models.base import ALL_ACTIONS

_PORT = [MinValueValidator(1), MaxValueValidator(65_535)]
_NAME = RegexValidator(r"\A[\w-]+\Z", "Use letters, digits, _ and - only.")
_HOST = RegexValidator(
    r"\A[A-Za-z0-9-]{1,63}(\.[A-Za-z0-9-]{1,63})*\Z",
    "Give the host's name alone, with no https:// or port.",
)


@track_changes()
class Broker(PortalModel):
    """An ARGO Messaging service. The one that is enabled gets every site's messages."""

    closed_to_limited = ALL_ACTIONS

    host = models.CharField(
        max_length=253,
        validators=[_HOST],
        help_text="msg.argo.grnet.gr for production, msg-devel.argo.grnet.gr for tests.",
    )
    enabled = models.BooleanField(
        default=True, help_text="Whatever waits in the outbox is then sent within minutes."
    )
    port = models.PositiveIntegerField(default=443, validators=_PORT)
    login_port = models.PositiveIntegerField(
        default=8443, validators=_PORT, help_text="Where the certificate is exchanged for a token."
    )
    project = models.CharField(max_length=100, default="accounting", validators=[_NAME])
    topic = models.CharField(max_length=100, default="gLite-APEL", validators=[_NAME])
    certificate = models.TextField(
        max_length=MAX_SECRET_LENGTH,
        help_text="The text of hostcert.pem. Its DN must be a gLite-APEL endpoint's in GOCDB.",
    )
    private_key = EncryptedField(
        multiline=True, help_text="The text of hostkey.pem, with no passphrase."
    )
    token = EncryptedField(
        help_text="Only if you were given one. Otherwise the certificate logs in."
    )
    ca_certificates = models.TextField(
        "CA certificates",
        max_length=1_000_000,
        blank=True,
        help_text="PEM text of the CAs that may vouch for the broker. Empty means the public CAs.",
    )

    class Meta:
        ordering = ["host", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["enabled"],
                condition=Q(enabled=True),
                name="one_enabled_broker",
                violation_error_message="Another broker is enabled. Untick it there first.",
            )
        ]

    def __str__(self) -> str:
        return self.host

    def clean(self) -> None:
        # Loaded late: X.509 would slow the start of every command.
        from accounting.domain.signing import Signer, read_certificate

        checks = {
            "certificate": lambda: read_certificate(self.certificate),
            "private_key": lambda: Signer(self.certificate, self.private_key.reveal()),
            "ca_certificates": lambda: (
                self.ca_certificates and read_certificate(self.ca_certificates)
            ),
            "token": self._check_token,
        }
        for field, check in checks.items():
            try:
                check()
            except Refusal as refusal:
                raise ValidationError({field: str(refusal)}) from None

    @property
    def certificate_expires_at(self) -> datetime:
        from accounting.domain.signing import read_certificate

        return read_certificate(self.certificate).not_valid_after_utc

    def _check_token(self) -> None:
        if not all("!" <= character <= "~" for character in self.token.reveal()):
            raise Refusal("A token is one word of ASCII, with no space or line break.")
        # Otherwise whoever may edit this could have the stored token sent to a host of their own.
        before = Broker.objects.filter(pk=self.pk).exclude(host=self.host, port=self.port).first()
        if before and self.token and before.token == self.token:
            raise Refusal("The host or port has changed, so enter the token again or remove it.")


def enabled_broker() -> Broker | None:
    return Broker.objects.filter(enabled=True).first()
