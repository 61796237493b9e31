from typing import Any

from django.apps import AppConfig
from django.contrib import admin
from django.contrib.admin import apps as admin_apps
from django.contrib.admin.checks import check_admin_app
from django.core import checks


class ConsoleConfig(AppConfig):
    default = True
    name = "portal.console"
    verbose_name = "Console"

    def ready(self) -> None:
        from portal.console.services.slow_checks import ask_for_all
        from portal.core.signals import operator_acted

        operator_acted.connect(ask_for_all)


class PortalAdminConfig(admin_apps.SimpleAdminConfig):
    """The admin classes are loaded with the URLs, since that would double a command's start-up."""

    default = False
    default_site = "portal.console.site.PortalSite"

    def ready(self) -> None:
        super().ready()
        checks.register(_check_admin_classes, checks.Tags.admin)


def _check_admin_classes(**options: Any) -> list[checks.CheckMessage]:
    admin.autodiscover()
    return check_admin_app(**options)
