"""Buttons for `actions_list`, `actions_detail` and `actions_row`.

Unfold's own actions run on a GET, which another site could make a browser send. These ask first
and act on a POST.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from unfold.decorators import action
from unfold.forms import BaseDialogForm

from portal.core.admin.pages import StyledForm
from portal.core.errors import Refusal


class DialogForm(BaseDialogForm, StyledForm):
    """Derive from this to ask for values along with the confirmation."""


def button(
    label: str, *, question: str, permission: str, icon: str, form: type[DialogForm] = DialogForm
) -> Callable[[Callable[..., str | None]], Any]:
    """Make a button of `method(self, request, row, **form_values)`; on a list, with no `row`.

    The method may return a URL to go to; otherwise the user stays on the page.
    """

    def decorate(method: Callable[..., str | None]) -> Any:
        dialog = {
            "title": label,
            "description": question,
            "form_class": form,
            "form_submit_text": label,
        }

        @action(description=label, permissions=[permission], icon=icon, dialog=dialog)
        @wraps(method)
        def view(admin: Any, request: HttpRequest, answers: DialogForm, **route: str) -> Any:
            rows = [admin.get_object(request, object_id) for object_id in route.values()]
            if None in rows:
                raise Http404
            values = {k: v for k, v in answers.cleaned_data.items() if not k.startswith("_")}
            target = None
            try:
                target = method(admin, request, *rows, **values)
            except Refusal as refusal:
                messages.error(request, str(refusal))
            return _go(request, target, fallback=_url(admin, "changelist"))

        return view

    return decorate


def link(label: str, *, page: str, permission: str, icon: str) -> Any:
    """A button that leads to the `AdminPage` named `page`: `to_import = link(...)`."""

    def view(admin: Any, request: HttpRequest, **route: str) -> HttpResponse:
        if not all(object_id.isdecimal() for object_id in route.values()):
            raise Http404
        return redirect(_url(admin, page, *route.values()))

    return action(description=label, permissions=[permission], icon=icon)(view)


def _url(admin: Any, name: str, *args: str) -> str:
    return reverse(f"admin:{admin.opts.app_label}_{admin.opts.model_name}_{name}", args=args)


def _go(request: HttpRequest, target: str | None, fallback: str) -> HttpResponse:
    if "HX-Request" not in request.headers:
        return redirect(target or fallback)
    return HttpResponse(headers={"HX-Redirect": target} if target else {"HX-Refresh": "true"})
