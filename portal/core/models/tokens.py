import hashlib
import secrets

from django.db import models
from django.db.models import Q
from django.utils import timezone

from portal.core.models.base import PortalModel
from portal.core.models.changes import track_changes
from portal.core.models.users import User


@track_changes(exclude=["digest", "last_used_at"])
class Token(PortalModel):
    """A key to the API, with its user's permissions. Only a hash of the key is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=100, help_text="What uses it, such as a host or a script.")
    is_read_only = models.BooleanField("read-only", default=False)
    expires_at = models.DateTimeField(
        "expires", null=True, blank=True, help_text="UTC. Empty: it never expires."
    )
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField("created", auto_now_add=True)
    last_used_at = models.DateTimeField(
        "last used", null=True, editable=False, help_text="To the minute."
    )

    class Meta:
        verbose_name = "API token"
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.label

    @classmethod
    def visible_rows(cls, user: User) -> Q:
        return Q() if user.has_perm("core.change_user") else Q(user=user)

    @staticmethod
    def digest_of(key: str) -> str:
        # A key is 256 random bits, so a fast hash is as safe as a slow one.
        return hashlib.sha256(key.encode()).hexdigest()

    def generate_key(self) -> str:
        """Give the token a new key. This is the only time that the key can be seen."""
        key = f"sp_{secrets.token_urlsafe(32)}"
        self.digest = self.digest_of(key)
        return key

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()
