"""The guard against unforeseen edits: one that has consequences is stored once they are confirmed.

The edit is made as usual. If its watch sees that something may follow, it is undone, and is made
again only if nothing does follow or if the request confirms just that.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from django import forms
from django.contrib.admin.options import IS_POPUP_VAR
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from unfold.admin import ModelAdmin

from portal.core.consequences import WATCHED, Consequence, Watch
from portal.core.models import Owner
from portal.core.previews import fingerprint

CONFIRMED = "_confirmed"
ASKED = "_asked"  # sent by a page that has a question


class _Undone(Exception):
    """Rolls an edit back, so that its consequences are worked out with no lock held."""

    def __init__(self, watch: Watch, subject: str, question: forms.Form | None) -> None:
        self.watch, self.subject, self.question = watch, subject, question


class ConsequenceGuard(ModelAdmin):
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        view = partial(super().changeform_view, request, *args, **kwargs)
        return self._once_confirmed(request, view, "Save")

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        view = partial(super().delete_view, request, *args, **kwargs)
        return self._warn_of_deletion(self._once_confirmed(request, view, "Delete"))

    def response_action(self, request: HttpRequest, queryset: QuerySet[Any]) -> Any:
        view = partial(super().response_action, request, queryset)
        return self._warn_of_deletion(self._once_confirmed(request, view, "Delete"))

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        with self._watching(request, [obj]):
            super().save_model(request, obj, form, change)

    def save_or_ask(self, request: HttpRequest, obj: Any, question: forms.Form) -> None:
        """Save a row only if that has no consequences, and otherwise put an open question."""
        with self._watching(request, [obj], question):
            obj.save()

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        with self._watching(request, [obj]):
            super().delete_model(request, obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        with self._watching(request, list(queryset) if self.model in WATCHED else []):
            super().delete_queryset(request, queryset)

    def ask_first(
        self, request: HttpRequest, verb: str, subject: str, consequences: list[Consequence]
    ) -> HttpResponse | None:
        """For a bulk action: give the page that asks, or None once it has been confirmed."""
        if request.POST.get(CONFIRMED) == fingerprint(consequences) or not consequences:
            return None
        return self._ask(request, verb, subject, consequences)

    def name_when_asking(self, row: Any) -> str:
        return str(row)

    @contextmanager
    def _watching(
        self, request: HttpRequest, rows: Sequence[Model], question: forms.Form | None = None
    ) -> Iterator[None]:
        if self.model not in WATCHED or vars(request).get("may_go_ahead"):
            yield
            return
        with transaction.atomic():
            watch = WATCHED[self.model](rows)
            yield
            if watch.note_edit() or (question and question.errors):
                raise _Undone(watch, ", ".join(map(self.name_when_asking, rows)), question)

    def _once_confirmed(self, request: HttpRequest, view: Callable[[], Any], verb: str) -> Any:
        try:
            return view()
        except _Undone as undone:
            consequences, question = undone.watch.consequences(), undone.question
            is_confirmed = not question and request.POST.get(CONFIRMED) == fingerprint(consequences)
            if (consequences and not is_confirmed) or (question and question.errors):
                return self._ask(request, verb, undone.subject, consequences, question)
        vars(request)["may_go_ahead"] = True
        return view()

    def _ask(
        self,
        request: HttpRequest,
        verb: str,
        subject: str,
        consequences: list[Consequence],
        question: forms.Form | None = None,
    ) -> HttpResponse:
        """Show the consequences on a page that sends the request's entries again."""
        renewed = {"csrfmiddlewaretoken", CONFIRMED, ASKED, *(question.fields if question else ())}
        context = self.admin_site.each_context(request) | _shown(consequences)
        context |= {
            "title": f"{verb} {subject}?",
            "opts": self.opts,
            "verb": verb,
            "question": question,
            "is_outdated": CONFIRMED in request.POST and ASKED not in request.POST,
            "is_popup": IS_POPUP_VAR in request.POST,
            "entries": [entry for entry in request.POST.lists() if entry[0] not in renewed],
        }
        return render(request, "core/confirm_edit.html", context)

    def _warn_of_deletion(self, response: Any) -> Any:
        """Put the consequences on Django's own page that asks, so that it is the only one."""
        context = getattr(response, "context_data", None) or {}
        asks = "perms_lacking" in context and not (context["perms_lacking"] or context["protected"])
        # What an owner has goes with it, or else keeps it from being deleted.
        if asks and self.model in WATCHED and not issubclass(self.model, Owner):
            rows = list(context["queryset"]) if "queryset" in context else [context["object"]]
            doomed = self.model._base_manager.filter(pk__in=[row.pk for row in rows])
            context |= _shown(WATCHED[self.model](rows).foresee(doomed.delete))
        return response


def _shown(consequences: list[Consequence]) -> dict[str, Any]:
    return {"consequences": consequences, "confirmed": fingerprint(consequences)}
