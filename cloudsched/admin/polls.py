"""How polling is going, and the buttons that clouds and groups have for it."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.contrib import admin, messages
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import truncatechars
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from unfold.decorators import display

from cloudsched.models import Cloud, Group, Poll
from cloudsched.polling.connections import try_connection
from cloudsched.tasks import request_poll
from portal.core.admin import PortalAdmin, ReadOnlyAdmin, button
from portal.core.admin.layout import anchor, column

_COLOURS = {
    "waiting": "info",
    "good": "success",
    "partly read": "warning",
    "stale": "danger",
    "failing": "danger",
}


def _link(row: Cloud | Group | Poll, text: object) -> str:
    url = reverse(f"admin:cloudsched_{row._meta.model_name}_change", args=[row.pk])
    return anchor(url, text)


def _age(moment: datetime | None) -> str:
    return naturaltime(moment) if moment else "never"


class PollButtons(PortalAdmin):
    """For the page of a cloud, a group or a poll. The first two show the field `polling`."""

    actions_detail = ["test_connection", "poll_now"]
    readonly_fields = ["polling"]

    @button(
        "Test connection",
        question="The portal reads once with the saved settings, and stores nothing.",
        permission="cloudsched.run_poll",
        icon="network_check",
    )
    def test_connection(self, request: HttpRequest, row: Any) -> None:
        messages.success(request, try_connection(getattr(row, "source", row)))

    @button(
        "Poll now",
        question="A worker reads everything now, with the saved settings.",
        permission="cloudsched.run_poll",
        icon="sync",
    )
    def poll_now(self, request: HttpRequest, row: Any) -> None:
        request_poll(getattr(row, "source", row))
        messages.success(
            request, "The poll has been asked for. Reload the page to see its outcome."
        )

    def polling(self, source: Cloud | Group) -> str:
        own = (
            {"cloud": source.pk}
            if isinstance(source, Cloud)
            else {"group": source.pk, "cloud": None}
        )
        if not (poll := Poll.objects.active().filter(**own).first() if source.pk else None):
            return "Not polled yet." if source.is_polled else "Off."
        summary = f"{poll.state.capitalize()}. Last success: {_age(poll.succeeded_at)}."
        return format_html("{} {}", _link(poll, summary), poll.error)


class FailingFilter(admin.SimpleListFilter):
    title = parameter_name = "failing"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        return [("yes", "Yes"), ("no", "No")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Poll]) -> QuerySet[Poll]:
        conditions = {"yes": {"failures__gt": 0}, "no": {"failures": 0}}
        return queryset.filter(**conditions.get(self.value() or "", {}))


@admin.register(Poll)
class PollAdmin(PollButtons, ReadOnlyAdmin):
    list_display = ["name", "condition", "age", "problem", "failures"]
    list_filter = [FailingFilter, "group"]
    search_fields = ["group__name", "cloud__name", "error"]
    fields = [
        ("settings", "condition"),
        ("age", "failures"),
        ("started_at", "due_at"),
        "error",
        "set_aside",
        "listed",
    ]
    actions_row = PollButtons.actions_detail

    condition = column("state", "state", ordering="failures", label=_COLOURS)
    age = column("succeeded_at", "last success", _age, ordering="succeeded_at")
    name = column(str, "cloud or pool", ordering="group__name")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Poll]:
        return super().get_queryset(request).active()  # type: ignore[attr-defined]

    def settings(self, poll: Poll) -> str:
        return _link(poll.source, poll.source)

    def problem(self, poll: Poll) -> str | None:
        return truncatechars(poll.error or "; ".join(poll.omissions), 120) or None

    def set_aside(self, poll: Poll) -> str:
        return format_html_join("", "<p>{}</p>", zip(poll.omissions)) or "Nothing."

    @display(description="images, networks and key pairs")
    def listed(self, poll: Poll) -> str:
        lines = [f"{kind.capitalize()}s: {len(names):,}." for kind, names in poll.catalogue.items()]
        lines += [
            f"{kind.capitalize()}s could not be listed. {why}"
            for kind, why in poll.unlisted.items()
        ]
        return format_html_join("", "<p>{}</p>", zip(lines)) or "None have been read."
