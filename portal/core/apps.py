from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CoreConfig(AppConfig):
    name = "portal.core"
    verbose_name = "Portal"

    def ready(self) -> None:
        from portal.core.background.sweep import create_schedules
        from portal.core.roles import update_roles

        post_migrate.connect(update_roles, sender=self)
        post_migrate.connect(create_schedules, sender=self)
