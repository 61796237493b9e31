"""HTCondor's IDTOKENs, which are JSON Web Tokens."""

from datetime import UTC, datetime

NEVER = datetime.max.replace(tzinfo=UTC)


def expiry_of(token: str) -> datetime:
    """When a token ends. Only the pool can check its signature."""
    import jwt  # which loads X.509, and that is slow

    try:
        claims = jwt.decode(token.strip(), options={"verify_signature": False})
        return datetime.fromtimestamp(claims["exp"], UTC)
    except (jwt.InvalidTokenError, KeyError, TypeError, ValueError, OverflowError, OSError):
        return NEVER
