from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class ConsoleConfig(AppConfig):
    default = True
    name = "portal.console"
    verbose_name = "Console"


class PortalAdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "portal.console.site.PortalSite"
