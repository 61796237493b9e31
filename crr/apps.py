from django.apps import AppConfig


class CrrConfig(AppConfig):
    name = "crr"
    verbose_name = "CRR"

    def ready(self) -> None:
        import crr.signals  # noqa: F401
