from django.contrib import admin

from portal.core.admin.base import PortalAdmin
from portal.core.models import VO, Site


@admin.register(Site)
class SiteAdmin(PortalAdmin):
    list_display = ["name", "description", "is_default"]
    search_fields = ["name", "description"]


@admin.register(VO)
class VOAdmin(PortalAdmin):
    list_display = ["name", "description"]
    search_fields = ["name", "description"]
