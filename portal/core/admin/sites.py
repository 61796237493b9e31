from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet, Subquery

from portal.core.admin.base import PortalAdmin
from portal.core.admin.layout import column
from portal.core.models import VO, Site
from portal.core.models.sites import NOT_FOR_LIMITED_USERS
from portal.core.services.sites import default_site, sites_by_claim_to_default


@admin.register(Site)
class SiteAdmin(PortalAdmin):
    list_display = ["name", "description", "default"]
    search_fields = ["name", "description"]

    default = column("is_served_as_default", "default", boolean=True)

    def get_queryset(self, request: Any) -> QuerySet[Site]:
        is_served = Q(pk=Subquery(sites_by_claim_to_default().values("pk")[:1]))
        return super().get_queryset(request).annotate(is_served_as_default=is_served)

    def save_model(self, request: Any, obj: Site, form: Any, change: bool) -> None:
        had_default = default_site()
        super().save_model(request, obj, form, change)
        if had_default and had_default != (default := default_site()):
            messages.warning(request, f"/crr.json served {had_default}, and now serves {default}.")
        if change and "name" in form.changed_data:
            messages.warning(
                request,
                f"/crr/{form.initial['name']}.json now redirects to /crr/{obj}.json. "
                "Give the new address to whoever downloads it. APEL records carry the new name.",
            )

    def get_readonly_fields(self, request: Any, obj: Site | None = None) -> list[str]:
        return list(NOT_FOR_LIMITED_USERS) if request.user.is_limited else []


@admin.register(VO)
class VOAdmin(PortalAdmin):
    list_display = ["name", "description"]
    search_fields = ["name", "description"]
