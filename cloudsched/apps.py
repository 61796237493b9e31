from django.apps import AppConfig


class CloudschedConfig(AppConfig):
    name = "cloudsched"
    verbose_name = "Clouds"

    def ready(self) -> None:
        import cloudsched.signals  # noqa: F401
