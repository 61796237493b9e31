from dataclasses import dataclass

from django.urls import reverse

from accounting.models import LogSource
from cloudsched.models import Cloud
from crr.models import Resource
from portal.core.models import User, visible_to


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    action: str
    url: str
    is_done: bool
    is_allowed: bool


def first_steps(user: User) -> list[Step]:
    """Give a step for each of the three answers that a site owes."""
    return [
        Step(
            "Say what the site offers",
            "Import the CRR file that you keep by hand. It names the site and is published.",
            "Import a CRR file",
            reverse("admin:crr_resource_import"),
            visible_to(user, Resource.objects.all()).exists(),
            user.has_perm("crr.import_resource"),
        ),
        Step(
            "Count what was used",
            "Point the portal at the batch system's and the CEs' logs, or upload them.",
            "Add a log source",
            reverse("admin:accounting_logsource_add"),
            visible_to(user, LogSource.objects.all()).exists(),
            user.has_perm("accounting.add_logsource"),
        ),
        Step(
            "See what more can start",
            "If the site runs VMs, add a cloud group and then its OpenStack or EC2 clouds.",
            "Add a cloud group",
            reverse("admin:cloudsched_group_add"),
            visible_to(user, Cloud.objects.all()).exists(),
            user.has_perm("cloudsched.add_group"),
        ),
    ]
