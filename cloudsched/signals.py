"""Has the scheduler take part in restores, erasures and the admin's question before an edit."""

from typing import Any

from django.dispatch import receiver

from cloudsched.models import Cloud, Group, JobRow, VMLife
from cloudsched.scheduling.foresight import Retirements
from cloudsched.scheduling.restoring import pause
from portal.core.backup.signals import restored
from portal.core.consequences import WATCHED
from portal.core.erasure import NAME_USERS

WATCHED[Cloud] = WATCHED[Group] = Retirements
NAME_USERS.extend([VMLife, JobRow])


@receiver(restored)
def pause_scheduling(**_: Any) -> None:
    pause()
