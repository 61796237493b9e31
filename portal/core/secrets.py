"""Secrets that stay encrypted, in memory too, until code asks for one by name."""

from dataclasses import dataclass, field
from typing import Self

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings

from portal.core.errors import Refusal


def mask(value: object) -> str:
    return "••••••••" if value else ""


def _cipher() -> MultiFernet:
    return MultiFernet([Fernet(key) for key in settings.ENCRYPTION_KEYS])


@dataclass(frozen=True)
class Secret:
    """Prints as a mask, so a page, log or history cannot show it by accident. False if empty."""

    ciphertext: str = field(default="", repr=False)

    @classmethod
    def encrypt(cls, text: str) -> Self:
        return cls(_cipher().encrypt(text.encode()).decode() if text else "")

    def reveal(self) -> str:
        try:
            return _cipher().decrypt(self.ciphertext).decode() if self else ""
        except InvalidToken:
            raise Refusal(
                "A stored secret was encrypted with a key that the portal does not have. "
                "Add that key to PORTAL_ENCRYPTION_KEYS, or enter the secret again."
            ) from None

    def __bool__(self) -> bool:
        return bool(self.ciphertext)

    def __str__(self) -> str:
        return mask(self)
