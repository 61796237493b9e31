from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.hashers import make_password
from rest_framework import serializers

from cloudsched.models import Group
from portal.console.services.access import (
    check_access,
    has_administrator,
    require_an_administrator,
    set_access,
)
from portal.core.api.base import EditableViewSet, PortalSerializer, ReadOnlyViewSet
from portal.core.models import Role, Site, User
from portal.core.validation import as_validation_error


class UserSerializer(PortalSerializer[User]):
    roles = serializers.SlugRelatedField(
        "name", source="groups", many=True, required=False, queryset=Role.objects.all()
    )
    sites = serializers.PrimaryKeyRelatedField(
        source="core_sites", many=True, required=False, queryset=Site.objects.all()
    )
    cloud_groups = serializers.PrimaryKeyRelatedField(
        source="cloudsched_groups", many=True, required=False, queryset=Group.objects.all()
    )

    class Meta:
        model = User
        fields = [
            "id",
            "username",
            "first_name",
            "last_name",
            "email",
            "is_active",
            "is_staff",
            "is_superuser",
            "is_limited",
            "roles",
            "sites",
            "cloud_groups",
            "last_login",
        ]
        read_only_fields = ["is_superuser", "last_login"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        is_limited = attrs.get("is_limited", bool(self.instance and self.instance.is_limited))
        with as_validation_error("is_limited"):
            check_access(
                is_limited, attrs.get("core_sites", ()), attrs.get("cloudsched_groups", ())
            )
        # A user who is no longer limited keeps no choice that would seem to hold.
        lifted: dict[str, Any] = {"core_sites": [], "cloudsched_groups": []}
        return super().validate(lifted | attrs if attrs.get("is_limited") is False else attrs)

    def save(self, **kwargs: Any) -> User:
        sites = self.validated_data.pop("core_sites", None)
        groups = self.validated_data.pop("cloudsched_groups", None)
        user = (
            super().save(**kwargs) if self.instance else super().save(password=make_password(None))
        )
        set_access(
            user,
            user.core_sites.all() if sites is None else sites,
            user.cloudsched_groups.all() if groups is None else groups,
        )
        return user


class UserViewSet(EditableViewSet[User]):
    """A user made here has no password until one is set in the admin."""

    queryset = User.objects.prefetch_related("groups", "core_sites", "cloudsched_groups")
    serializer_class = UserSerializer
    filterset_fields = ["username", "is_active", "is_limited"]
    search_fields = ["username", "email", "first_name", "last_name"]

    def perform_update(self, serializer: Any) -> None:
        with _keeping_an_administrator():
            super().perform_update(serializer)

    def perform_destroy(self, instance: User) -> None:
        with _keeping_an_administrator():
            super().perform_destroy(instance)


@contextmanager
def _keeping_an_administrator() -> Iterator[None]:
    had_one = has_administrator()  # a token's user need not be one
    yield
    if had_one:
        require_an_administrator()


class RoleSerializer(PortalSerializer[Role]):
    permissions = serializers.SerializerMethodField()

    class Meta:
        model = Role
        fields = ["id", "name", "permissions"]

    def get_permissions(self, role: Role) -> list[str]:
        return [f"{row.content_type.app_label}.{row.codename}" for row in role.permissions.all()]


class RoleViewSet(ReadOnlyViewSet[Role]):
    queryset = Role.objects.prefetch_related("permissions__content_type")
    serializer_class = RoleSerializer
    filterset_fields = ["name"]
