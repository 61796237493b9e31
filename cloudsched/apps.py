from django.apps import AppConfig


class CloudschedConfig(AppConfig):
    name = "cloudsched"
    verbose_name = "Clouds"
