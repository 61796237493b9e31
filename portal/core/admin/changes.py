from typing import Any

import auditlog.admin  # noqa: F401  (registers the page that is replaced below)
from django.apps import apps
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import truncatechars
from django.template.loader import render_to_string
from unfold.decorators import display

from portal.core.admin.base import ReadOnlyAdmin
from portal.core.admin.layout import column
from portal.core.models import Change

_ACTION_COLOURS = {"create": "success", "update": "info", "delete": "danger", "access": "warning"}

admin.site.unregister(Change)  # django-auditlog's own page knows neither scopes nor Unfold


class HistoryFilter(admin.SimpleListFilter):
    """The entries for one object and its parts, named as in "crr.resource:3"."""

    title = parameter_name = "history"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(chosen, "Of one object")] if (chosen := self.value()) else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Change]) -> QuerySet[Change]:
        label, _, pk = (self.value() or "").partition(":")
        try:
            rows = apps.get_model(label)._base_manager.filter(pk=pk)
        except (LookupError, ValueError):
            return queryset.none() if self.value() else queryset
        return queryset.filter(pk__in=Change.about(rows).values("pk"))


@admin.register(Change)
class ChangeAdmin(ReadOnlyAdmin):
    list_display = ["when", "who", "channel", "what", "kind", "name", "summary"]
    list_filter = [HistoryFilter, "action", "channel", "actor_name", "timestamp"]
    list_select_related = ["content_type"]
    search_fields = ["object_repr", "actor_name"]
    show_full_result_count = False
    fields = [("when", "who"), ("what", "channel"), ("kind", "name"), "before_and_after"]

    kind = column("content_type.name", "kind")
    when = column("timestamp", "when", "{:%Y-%m-%d %H:%M:%S}".format, ordering="timestamp")

    def who(self, change: Change) -> str | None:
        return change.actor_name or None

    @display(description="action", label=_ACTION_COLOURS)
    def what(self, change: Change) -> str:
        return str(change.get_action_display())

    @display(description="object")
    def name(self, change: Change) -> str:
        return truncatechars(change.object_repr, 60)

    @display(description="changes")
    def summary(self, change: Change) -> str:
        if change.action in (Change.Action.CREATE, Change.Action.DELETE):
            return ""
        parts = (f"{name}: {old or '-'} → {new or '-'}" for name, old, new in change.differences)
        return truncatechars("; ".join(parts), 80)

    @display(description="changes")
    def before_and_after(self, change: Change) -> str:
        return render_to_string("core/differences.html", {"rows": change.differences})
