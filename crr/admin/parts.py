"""Lists of all shares and access points. They are edited on their resource's page."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.defaultfilters import floatformat
from django.urls import reverse
from unfold.decorators import display

from crr.models import AccessPoint, Share
from portal.core.admin import ReadOnlyAdmin
from portal.core.admin.layout import anchor, column

SHOWN_IN_A_LIST = 5


def number(value: float | None) -> str:
    return floatformat(value, "g")


def abridged(names: list[str]) -> str:
    shown, rest = names[:SHOWN_IN_A_LIST], names[SHOWN_IN_A_LIST:]
    return ", ".join(shown) + (f" and {len(rest)} more" if rest else "")


class PartAdmin(ReadOnlyAdmin):
    list_display_links = None

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return [name for name in self.list_display if name != "resource__site"]

    def url_of(self, part: Any) -> str:
        section = "shares" if isinstance(part, Share) else "access_points"
        return reverse("admin:crr_resource_change", args=[part.resource_id]) + f"#{section}-group"

    @display(description="name", ordering="name")
    def edit_link(self, part: Share | AccessPoint) -> str:
        return anchor(self.url_of(part), part)


@admin.register(Share)
class ShareAdmin(PartAdmin):
    list_display = ["edit_link", "resource", "resource__site", "type", "wall_time", "memory", "vos"]
    list_filter = ["resource__site", "resource", "type"]
    search_fields = ["name", "resource__name", "assigned_vos"]

    wall_time = column(
        "max_walltime_minutes", "wall time (minutes)", number, ordering="max_walltime_minutes"
    )

    @display(description="memory (GB)", ordering="max_main_memory_gb")
    def memory(self, share: Share) -> str:
        return floatformat(share.max_main_memory_gb, "-2g")

    @display(description="VOs")
    def vos(self, share: Share) -> str:
        return abridged(share.assigned_vos) or "the resource's"


@admin.register(AccessPoint)
class AccessPointAdmin(PartAdmin):
    list_display = [
        "edit_link",
        "resource",
        "resource__site",
        "flavour",
        "version",
        "endpoints",
        "reach",
    ]
    list_filter = ["resource__site", "resource", "flavour"]
    search_fields = ["name", "resource__name", "endpoint_urls", "flavour"]

    endpoints = column("endpoint_urls", "endpoints", abridged)

    @display(description="shares")
    def reach(self, point: AccessPoint) -> str:
        return abridged(point.shares) or "all"
