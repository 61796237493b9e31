from django.contrib import admin

from portal.console.models import CloudLink, SourceLink
from portal.core.admin import PortalAdmin


@admin.register(SourceLink)
class SourceLinkAdmin(PortalAdmin):
    list_display = ["source", "resource", "source__site"]
    list_filter = ["source__site"]
    list_select_related = ["source__site", "resource"]
    search_fields = ["source__name", "resource__name"]


@admin.register(CloudLink)
class CloudLinkAdmin(PortalAdmin):
    list_display = ["resource", "group", "resource__site"]
    list_filter = ["resource__site"]
    search_fields = ["resource__name", "group__name"]
