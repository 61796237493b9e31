"""Who changed what, of all that makes a month wait for approval."""

from collections.abc import Sequence

from django.db.models import Model, QuerySet

from accounting.apel.approval import Wait
from accounting.apel.domain.terms import Cause
from accounting.models import Benchmark, MappingRule, Month, PublishingSettings, SubmitHostSettings
from portal.core.models import Change, Site, visible_to_actor

MAX_CHANGES = 50
POLICY_FIELDS = (
    *("first_month", "send_local_jobs", "grace_hours"),
    *("include_vos", "exclude_vos", "withhold_dns"),
)
# The causes that an entry may explain, by its model and any field that it must have.
CAUSES: dict[tuple[type[Model], str], set[Cause]] = {
    (Benchmark, ""): {Cause.BENCHMARKS},
    (MappingRule, ""): {Cause.RULES},
    **{(PublishingSettings, name): {Cause.POLICY} for name in POLICY_FIELDS},
    (SubmitHostSettings, ""): {Cause.POLICY},
    (Site, "reported summaries"): {Cause.POLICY},
    (Site, "name"): {Cause.NAME},
    (Month, "jobs"): {Cause.CORRECTIONS},
    (Month, "frozen"): {Cause.CORRECTIONS},
    (Month, "restored"): set(Cause),
}


def changes_behind(waits: Sequence[Wait]) -> list[Change]:
    """Give the latest of them, of those that the acting user may see, oldest first."""
    found = (change for change in _since_agreed(waits) if any(_bears(change, w) for w in waits))
    return list(found)[-MAX_CHANGES:]


def _since_agreed(waits: Sequence[Wait]) -> QuerySet[Change]:
    changes = Change.objects.filter(
        scope__in={wait.month.site.get_scope() for wait in waits},
        timestamp__gte=min(wait.agreed_at for wait in waits),
        content_type__model__in={model._meta.model_name for model, _ in CAUSES},
    )
    return visible_to_actor(changes).select_related("content_type").order_by("id")


def _bears(change: Change, wait: Wait) -> bool:
    model, fields = change.content_type.model_class(), ("", *(change.changes or ()))
    return (
        change.timestamp >= wait.agreed_at
        and change.scope == wait.month.site.get_scope()
        and (model is not Month or change.object_id == wait.month.pk)
        and any(CAUSES.get((model, name), set()) & set(wait.causes) for name in fields if model)
    )
