from typing import Any

from django.contrib import admin, messages
from django.db.models import DateField, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from portal.core.admin import PortalAdmin, button, run_url
from portal.core.admin.inputs import MonthField
from portal.federations.models import CollectedSite
from portal.federations.models.collected import collected_parts
from portal.federations.tasks import collect_site


@admin.register(CollectedSite)
class CollectedSiteAdmin(PortalAdmin):
    fields = ["federation", "name", "joined", "left", "crr_url", "portal_url", "token", "state"]
    formfield_overrides = {DateField: {"form_class": MonthField}}
    readonly_fields = ["state"]
    list_display = ["name", "federation", "state"]
    list_filter = ["federation"]
    search_fields = ["name", "crr_url", "portal_url"]
    actions_detail = ["collect_now"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[CollectedSite]:
        sites: Any = super().get_queryset(request)
        return sites.with_parts()

    def get_fields(self, request: HttpRequest, obj: CollectedSite | None = None) -> list[Any]:
        return [name for name in self.fields if obj or name != "state"]

    def state(self, site: CollectedSite) -> str:
        if not site.is_followed:
            return "It has left, and is no longer collected."
        now = timezone.now()
        parts = collected_parts(site)
        return " ".join(part.problem(now) or f"Its {part.title} is up to date." for part in parts)

    @button(
        "Collect now",
        question="Download this site's CRR file and usage now?",
        permission="change",
        icon="download",
    )
    def collect_now(self, request: HttpRequest, site: CollectedSite) -> str:
        run = collect_site.request(site)
        messages.info(request, f"{site} is about to be collected.")
        return run_url(run)
