from django.contrib import admin

from cloudsched.admin.forms import MetadataFileForm
from cloudsched.models import MetadataFile
from portal.core.admin.base import PortalAdmin


@admin.register(MetadataFile)
class MetadataFileAdmin(PortalAdmin):
    form = MetadataFileForm
    list_display = ["name", "group", "cloud", "priority", "mime_type", "enabled"]
    list_filter = ["group", "enabled", "mime_type"]
    list_select_related = ["group", "cloud__group"]
    search_fields = ["name"]
    fields = [("group", "cloud"), ("name", "mime_type"), "priority", "enabled", "content"]
