"""The Celery app. Nothing imports it until a message is sent, so that commands start fast."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
app = Celery("portal", include=["portal.core.background.worker"])
app.config_from_object("django.conf:settings", namespace="CELERY")
