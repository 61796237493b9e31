"""The guard against stale edits: nothing is saved over a change that its page did not show.

A request that lacks the hidden fields, as a program's may, is not checked.
"""

import copy
from datetime import datetime
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.utils import unquote
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from unfold.admin import ModelAdmin

from portal.core.actor import Channel
from portal.core.admin import stamps
from portal.core.admin.merging import Merge
from portal.core.admin.stamps import Stamp
from portal.core.cascades import going_with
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
            return view(_as_get(request), object_id, *args, **kwargs)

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
        view = super().delete_view
        try:
            if OPENED_AT in request.POST and (row := self.get_object(request, unquote(object_id))):
                rows = self.get_queryset(request).filter(pk=row.pk)
                refuse_if_changed(request, rows, deleting=True)
        except Conflict as conflict:
            messages.error(request, " ".join(conflict.faults))
            page = view(_as_get(request), object_id, *args, **kwargs)
            page.status_code = HTTPStatus.CONFLICT
            return page
        return view(request, object_id, *args, **kwargs)

    def response_action(self, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse | None:
        is_on_all = request.POST.get("select_across") in ("1", "True")
        ticked = [pk for pk in request.POST.getlist(ACTION_CHECKBOX_NAME) if pk.isdecimal()]
        rows = queryset if is_on_all else queryset.filter(pk__in=ticked)
        refuse_if_changed(request, rows, deleting="post" in request.POST)
        return super().response_action(request, queryset)


def _as_get(request: HttpRequest) -> HttpRequest:
    fresh = copy.copy(request)
    fresh.method, fresh.POST = "GET", QueryDict()
    return fresh


def _authors(row: Any, opened: Stamp) -> list[str]:
    changes = Change.about(type(row)._base_manager.filter(pk=row.pk))
    return sorted({change.author for change in changes.filter(timestamp__gt=opened.opened_at)})


def _with_entries(request: HttpRequest, page: HttpResponse, opened: Stamp) -> HttpResponse:
    if context := getattr(page, "context_data", None):  # or it is a redirect: the row is gone
        context["merge"] = Merge(request, opened, context)
    return page


def refuse_if_changed(request: HttpRequest, rows: QuerySet[Any], *, deleting: bool = False) -> None:
    """Refuse to act on rows that someone has edited since the request's page was opened.

    For a deletion, that holds for all that would go with them too.
    """
    try:
        opened_at = datetime.fromisoformat(request.POST[OPENED_AT])
    except (KeyError, ValueError):
        return
    is_edit = (
        Q(timestamp__gt=opened_at) & ~Q(channel=Channel.TASK) & ~Q(action=Change.Action.ACCESS)
    )
    changes = list(Change.about(rows).filter(is_edit)[:CHANGES_NAMED])
    if deleting and not changes and (edits := Change.objects.filter(is_edit)):
        kind_of = ContentType.objects.get_for_model
        going = {(kind_of(row).pk, row.pk) for row in going_with(rows)}
        changes = [edit for edit in edits if (edit.content_type_id, edit.object_id) in going]
    if changes:
        raise Conflict(
            "Nothing was done, as this has changed since you opened the page.",
            *(change.sentence for change in changes[:CHANGES_NAMED]),
            "Look again, and repeat your action if it is still right.",
        )
