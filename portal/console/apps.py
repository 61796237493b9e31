from django.apps import AppConfig


class ConsoleConfig(AppConfig):
    name = "portal.console"
    verbose_name = "Console"
