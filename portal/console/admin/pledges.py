from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone

from portal.console.models import Pledge
from portal.core.admin.base import PortalAdmin


@admin.register(Pledge)
class PledgeAdmin(PortalAdmin):
    list_display = ["vo", "year", "power", "benchmark_type", "site"]
    list_filter = ["site", "year", "vo"]
    list_select_related = ["site", "vo"]
    search_fields = ["vo__name", "site__name"]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"year": timezone.now().year} | super().get_changeform_initial_data(request)
