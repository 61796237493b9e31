from django.db.models import Q
from django.urls import reverse

from accounting.models import LogSource, Publication, PublishingSettings
from cloudsched.models import Cloud
from crr.models import Resource
from portal.core.models import Site, User, visible_to
from portal.core.steps import State, Step


def first_steps(user: User) -> list[Step]:
    """Give the steps to the three answers that a site owes."""
    has_source = visible_to(user, LogSource.objects.all()).exists()
    return [
        _logs(user, has_source),
        _crr(user, has_source),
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


def _logs(user: User, has_source: bool) -> Step:
    has_site = has_source or visible_to(user, Site.objects.all()).exists()
    action, model = (
        ("Add a log source", "accounting.logsource") if has_site else ("Add the site", "core.site")
    )
    return Step(
        "logs",
        "Count what was used",
        "Name the site as GOCDB does. Then connect the host that has the batch system's logs.",
        _done_if(has_source),
        action,
        reverse(f"admin:{model.replace('.', '_')}_add"),
        user.has_perm(model.replace(".", ".add_")),
    )


def _crr(user: User, has_source: bool) -> Step:
    if has_source:
        text = "The portal proposes a resource from the batch system's inventory and its jobs."
        action, page, permission = "See the proposed CRR", "propose", "crr.add_resource"
    else:
        text = "Once there are logs, the portal proposes the CRR. Or import the file that you keep."
        action, page, permission = "Import a CRR file", "import", "crr.import_resource"
    state = _done_if(visible_to(user, Resource.objects.all()).exists())
    url = reverse(f"admin:crr_resource_{page}")
    return Step(
        "crr", "Say what the site offers", text, state, action, url, user.has_perm(permission)
    )


def _state_of_publishing(user: User) -> State:
    gone = Publication.objects.filter(Q(messages__sent_at__isnull=False) | Q(left_at__isnull=False))
    enabled = set(
        visible_to(user, PublishingSettings.objects.all()).values_list("enabled", flat=True)
    )
    otherwise = State.OPTIONAL if enabled == {False} else State.TO_DO
    return _done_if(visible_to(user, gone).exists(), otherwise)


def _done_if(is_done: bool, otherwise: State = State.TO_DO) -> State:
    return State.DONE if is_done else otherwise
