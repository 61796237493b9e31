from django.db.models import Q
from django.urls import reverse

from accounting.models import LogSource, Publication, PublishingSettings
from cloudsched.models import Cloud
from crr.models import Resource
from portal.core.models import User, visible_to
from portal.core.steps import State, Step


def first_steps(user: User) -> list[Step]:
    """Give the steps to the three answers that a site owes."""
    return [
        Step(
            "crr",
            "Say what the site offers",
            "Import the CRR file that you keep by hand. It names the site and is published.",
            _done_if(visible_to(user, Resource.objects.all()).exists()),
            "Import a CRR file",
            reverse("admin:crr_resource_import"),
            user.has_perm("crr.import_resource"),
        ),
        Step(
            "logs",
            "Count what was used",
            "Point the portal at the batch system's and the CEs' logs, or upload them.",
            _done_if(visible_to(user, LogSource.objects.all()).exists()),
            "Add a log source",
            reverse("admin:accounting_logsource_add"),
            user.has_perm("accounting.add_logsource"),
        ),
        Step(
            "apel",
            "Publish it to APEL",
            "One page leads from the logs to the first publication, or over from APEL's client.",
            _state_of_publishing(user),
            "Open the change-over",
            reverse("admin:accounting_publishingsettings_change_over"),
            user.has_perm("accounting.view_publishingsettings"),
        ),
        Step(
            "clouds",
            "See what more can start",
            "If the site runs VMs, add a cloud group and then its OpenStack or EC2 clouds.",
            _done_if(visible_to(user, Cloud.objects.all()).exists(), otherwise=State.OPTIONAL),
            "Add a cloud group",
            reverse("admin:cloudsched_group_add"),
            user.has_perm("cloudsched.add_group"),
        ),
    ]


def _state_of_publishing(user: User) -> State:
    gone = Publication.objects.filter(Q(messages__sent_at__isnull=False) | Q(left_at__isnull=False))
    enabled = set(
        visible_to(user, PublishingSettings.objects.all()).values_list("enabled", flat=True)
    )
    otherwise = State.OPTIONAL if enabled == {False} else State.TO_DO
    return _done_if(visible_to(user, gone).exists(), otherwise)


def _done_if(is_done: bool, otherwise: State = State.TO_DO) -> State:
    return State.DONE if is_done else otherwise
