"""Users and roles. They are here, not in the core, because access spans sites and cloud groups."""

from collections import defaultdict
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth import models as auth_models
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join
from unfold import forms as unfold_forms
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget as Checkboxes

from cloudsched.models import Group
from portal.console.services.access import check_access, require_an_administrator, set_access
from portal.core.admin import PortalAdmin
from portal.core.admin.layout import column, fieldset
from portal.core.models import Role, Site, User
from portal.core.roles import ROLES
from portal.core.validation import as_validation_error

admin.site.unregister(auth_models.Group)


class UserForm(unfold_forms.UserChangeForm):
    groups = forms.ModelMultipleChoiceField(
        Role.objects.all(), label="Roles", required=False, widget=Checkboxes
    )
    sites = forms.ModelMultipleChoiceField(Site.objects.all(), required=False, widget=Checkboxes)
    cloud_groups = forms.ModelMultipleChoiceField(
        Group.objects.all(), required=False, widget=Checkboxes
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["sites"] = self.instance.core_sites.all()
        self.initial["cloud_groups"] = self.instance.cloudsched_groups.all()

    def clean(self) -> None:
        super().clean()
        entries = self.cleaned_data
        with as_validation_error("is_limited"):
            check_access(
                entries["is_limited"], entries.get("sites", ()), entries.get("cloud_groups", ())
            )


class AccessAdmin(PortalAdmin):
    """Refuses any change that would leave nobody to manage users."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if change:
            require_an_administrator()

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        super().delete_model(request, obj)
        require_an_administrator()

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        super().delete_queryset(request, queryset)
        require_an_administrator()


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User], AccessAdmin):  # type: ignore[misc]
    form = UserForm
    add_form = unfold_forms.UserCreationForm
    change_password_form = unfold_forms.AdminPasswordChangeForm
    list_display = ["username", "email", "roles", "sees", "is_active", "last_login"]
    list_filter = ["is_active", "is_limited", "is_superuser"]
    filter_horizontal = []
    fieldsets = [
        fieldset(None, "username", "password", ("first_name", "last_name"), "email"),
        fieldset("What they may do", "is_active", "is_staff", "is_superuser", "groups"),
        fieldset("Where", "is_limited", "sites", "cloud_groups"),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        users = super().get_queryset(request)
        return users.prefetch_related("groups", "core_sites", "cloudsched_groups")

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        return [] if self.has_change_permission(request, obj) else ["sites", "cloud_groups"]

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if change:
            entries = form.cleaned_data
            set_access(form.instance, entries["sites"], entries["cloud_groups"])

    def sees(self, user: User) -> str:
        if not user.is_limited:
            return "everything"
        return "; ".join(filter(None, [self.sites(user), self.cloud_groups(user)])) or "nothing"

    def roles(self, user: User) -> str:
        return "superuser" if user.is_superuser else ", ".join(r.name for r in user.groups.all())

    def sites(self, user: User) -> str:
        return ", ".join(map(str, user.core_sites.all()))

    def cloud_groups(self, user: User) -> str:
        return ", ".join(map(str, user.cloudsched_groups.all()))


@admin.register(Role)
class RoleAdmin(AccessAdmin):
    """The ready-made roles are read-only, since every upgrade resets them."""

    list_display = ["name", "is_ready_made", "users"]
    search_fields = ["name"]
    filter_vertical = ["permissions"]
    compressed_fields = False  # the chooser needs the page's whole width

    users = column("user_count", "users", ordering="user_count")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Role]:
        return super().get_queryset(request).annotate(user_count=Count("user"))

    def get_fields(self, request: HttpRequest, obj: Role | None = None) -> list[str]:
        is_editable = obj is None or self.has_change_permission(request, obj)
        return ["name", "permissions" if is_editable else "may"]

    def may(self, role: Role) -> str:
        actions = defaultdict(list)
        for permission in role.permissions.select_related("content_type"):
            action = permission.codename.removesuffix(f"_{permission.content_type.model}")
            actions[permission.content_type.app_labeled_name].append(action)
        lines = ((model, ", ".join(names)) for model, names in sorted(actions.items()))
        return format_html_join("", "<div>{}: {}</div>", lines)

    def has_change_permission(self, request: HttpRequest, obj: Role | None = None) -> bool:
        return super().has_change_permission(request) and not (obj and self.is_ready_made(obj))

    def has_delete_permission(self, request: HttpRequest, obj: Role | None = None) -> bool:
        return super().has_delete_permission(request) and not (obj and self.is_ready_made(obj))

    @admin.display(description="ready-made", boolean=True)
    def is_ready_made(self, role: Role) -> bool:
        return role.name in ROLES
