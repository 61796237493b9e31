from django.apps import AppConfig


class CrrConfig(AppConfig):
    name = "crr"
    verbose_name = "CRR"
