"""Has the scheduler take part in restores, and in the admin's question before an edit."""

from typing import Any

from django.dispatch import receiver

from cloudsched.models import Cloud, Group
from cloudsched.scheduling.foresight import Retirements
from cloudsched.scheduling.restoring import pause
from portal.core.backup.signals import restored
from portal.core.consequences import WATCHED

WATCHED[Cloud] = WATCHED[Group] = Retirements


@receiver(restored)
def pause_scheduling(**_: Any) -> None:
    pause()
