from django.apps import AppConfig


class FederationsConfig(AppConfig):
    name = "portal.federations"

    def ready(self) -> None:
        import portal.federations.signals  # noqa: F401
