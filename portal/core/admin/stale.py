"""The guard against stale edits: nothing is saved over a change that its page did not show.

A request that lacks the hidden fields, as a program's may, is not checked.
"""

import copy
from datetime import datetime
from typing import Any

from django.contrib import messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.utils import unquote
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from unfold.admin import ModelAdmin

from portal.core.actor import Channel
from portal.core.admin import stamps
from portal.core.admin.merging import Merge
from portal.core.admin.stamps import Stamp
from portal.core.errors import Conflict, Refusal
from portal.core.models import Change, lock_row

OPENED_AT = "_opened_at"  # sent by lists and by the pages that confirm a deletion
CHANGES_NAMED = 5


class StaleEditGuard(ModelAdmin):
    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        is_sent_back = context["adminform"].form.is_bound
        context["stamp"] = request.POST.get(stamps.FIELD) if is_sent_back else Stamp.of(context)
        return super().render_change_form(request, context, *args, **kwargs)

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        view = super().changeform_view
        if not request.POST.get(stamps.FIELD):
            return view(request, object_id, *args, **kwargs)
        opened = Stamp.read(request.POST[stamps.FIELD])

        def open_again() -> Any:
            fresh = copy.copy(request)
            fresh.method, fresh.POST = "GET", QueryDict()
            return view(fresh, object_id, *args, **kwargs)

        try:
            with transaction.atomic():
                row = self.get_object(request, unquote(object_id)) if object_id else None
                if row and self.has_change_permission(request, row) and lock_row(row):
                    page = open_again()
                    if page.context_data["stamp"].values() != opened.values():
                        page.context_data |= {"is_stale": True, "authors": _authors(row, opened)}
                        return _with_entries(request, page, opened)
                return view(request, object_id, *args, **kwargs)
        except Refusal as refusal:
            messages.error(request, f"Nothing was saved. {refusal}")
            return _with_entries(request, open_again(), opened)

    def delete_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        if OPENED_AT in request.POST and (row := self.get_object(request, unquote(object_id))):
            refuse_if_changed(request, self.get_queryset(request).filter(pk=row.pk))
        return super().delete_view(request, object_id, *args, **kwargs)

    def response_action(self, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse | None:
        is_on_all = request.POST.get("select_across") in ("1", "True")
        ticked = [pk for pk in request.POST.getlist(ACTION_CHECKBOX_NAME) if pk.isdecimal()]
        refuse_if_changed(request, queryset if is_on_all else queryset.filter(pk__in=ticked))
        return super().response_action(request, queryset)


def _authors(row: Any, opened: Stamp) -> list[str]:
    changes = Change.about(type(row)._base_manager.filter(pk=row.pk))
    return sorted({change.author for change in changes.filter(timestamp__gt=opened.opened_at)})


def _with_entries(request: HttpRequest, page: HttpResponse, opened: Stamp) -> HttpResponse:
    if context := getattr(page, "context_data", None):  # or it is a redirect: the row is gone
        context["merge"] = Merge(request, opened, context)
    return page


def refuse_if_changed(request: HttpRequest, rows: QuerySet[Any]) -> None:
    """Refuse to act on rows that someone has edited since the request's page was opened."""
    try:
        opened_at = datetime.fromisoformat(request.POST[OPENED_AT])
    except (KeyError, ValueError):
        return
    edits = Change.about(rows).exclude(channel=Channel.TASK).exclude(action=Change.Action.ACCESS)
    if changes := edits.filter(timestamp__gt=opened_at)[:CHANGES_NAMED]:
        raise Conflict(
            "Nothing was done, as this has changed since you opened the page.",
            *(change.sentence for change in changes),
            "Look again, and repeat your action if it is still right.",
        )
