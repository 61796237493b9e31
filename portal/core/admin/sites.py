from typing import Any

from django.contrib import admin, messages

from portal.core.admin.base import PortalAdmin
from portal.core.models import VO, Site
from portal.core.services.sites import default_site


@admin.register(Site)
class SiteAdmin(PortalAdmin):
    list_display = ["name", "description", "is_default"]
    search_fields = ["name", "description"]

    def save_model(self, request: Any, obj: Site, form: Any, change: bool) -> None:
        had_default = default_site()
        super().save_model(request, obj, form, change)
        if had_default and not default_site():
            messages.warning(
                request,
                f"/crr.json served {had_default}, and now answers 404. "
                "Tick Default on a site's page to serve that site there.",
            )
        if change and "name" in form.changed_data:
            messages.warning(
                request,
                f"/crr/{form.initial['name']}.json now redirects to /crr/{obj}.json. "
                "Give the new address to whoever downloads it. APEL records carry the new name.",
            )

    def get_readonly_fields(self, request: Any, obj: Site | None = None) -> list[str]:
        return ["log_folder"] if request.user.is_limited else []


@admin.register(VO)
class VOAdmin(PortalAdmin):
    list_display = ["name", "description"]
    search_fields = ["name", "description"]
