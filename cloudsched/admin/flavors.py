from typing import Any

from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.decorators import display

from cloudsched.admin.clouds import say_changed
from cloudsched.models import Flavor
from cloudsched.scheduling.controls import exclude_flavors
from portal.core.admin import PortalAdmin
from portal.core.admin.layout import column


@admin.register(Flavor)
class FlavorAdmin(PortalAdmin):
    list_display = ["name", "cloud", "cores", "ram_mb", "disk_gb", "swap_gb", "allowed"]
    list_filter = ["cloud__group", "cloud", "cores"]
    search_fields = ["name", "flavor_id", "cloud__name"]
    fields = ["cloud", ("name", "flavor_id"), ("cores", "ram"), ("disk", "swap"), "architectures"]
    actions = ["exclude_selected", "allow_selected"]

    ram_mb = column("ram", "RAM (MB)", intcomma, ordering="ram")
    disk_gb = column("disk", "disk (GB)", ordering="disk")
    swap_gb = column("swap", "swap (GB)", ordering="swap")

    @display(description="use", label={"allowed": "success", "excluded": "warning"})
    def allowed(self, flavor: Flavor) -> str:
        return "excluded" if flavor.name in flavor.cloud.excluded_flavors else "allowed"

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Keep a polled cloud's flavors, which a poll would bring back, unless the cloud goes."""
        is_own_page = "cloudsched_flavor_" in getattr(request.resolver_match, "view_name", "")
        is_polled = bool(obj and is_own_page and obj.cloud.is_polled)
        return not is_polled and super().has_delete_permission(request, obj)

    def has_exclude_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("cloudsched.change_cloud")

    @admin.action(description="Exclude the selected flavors", permissions=["exclude"])
    def exclude_selected(self, request: HttpRequest, flavors: QuerySet[Flavor]) -> None:
        say_changed(request, exclude_flavors(flavors), "cloud")

    @admin.action(description="Allow the selected flavors again", permissions=["exclude"])
    def allow_selected(self, request: HttpRequest, flavors: QuerySet[Flavor]) -> None:
        say_changed(request, exclude_flavors(flavors, excluded=False), "cloud")
