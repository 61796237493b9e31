from rest_framework import mixins

from portal.core.api.base import PortalSerializer, ReadOnlyViewSet
from portal.core.models import Token


class TokenSerializer(PortalSerializer[Token]):
    class Meta:
        model = Token
        fields = [
            *("id", "label", "is_read_only", "expires_at", "created_at", "last_used_at", "user"),
        ]


class TokenViewSet(mixins.DestroyModelMixin, ReadOnlyViewSet[Token]):
    """Tokens are listed and revoked here but not made, so that one cannot outlive its expiry."""

    serializer_class = TokenSerializer
    filterset_fields = ["label", "is_read_only"]
