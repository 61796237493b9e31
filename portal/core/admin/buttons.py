"""Buttons for `actions_list`, `actions_detail` and `actions_row`.

Unfold's own actions run on a GET, which another site could make a browser send. These ask first
and act on a POST.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from unfold.decorators import action
from unfold.forms import BaseDialogForm

from portal.core.admin.pages import AdminPage, StyledForm
from portal.core.admin.responses import go_to
from portal.core.errors import Refusal


class DialogForm(BaseDialogForm, StyledForm):
    """Derive from this to ask for values along with the confirmation."""


def button(
    label: str,
    *,
    question: str | Callable[[Any], str],
    permission: str,
    icon: str,
    form: type[DialogForm] = DialogForm,
) -> Callable[[Callable[..., str | None]], Any]:
    """Make a button of `method(self, request, row, **form_values)`; on a list, with no `row`.

    The method may return a URL to go to; otherwise the user stays on the page. The question may be
    made from the row.
    """

    def decorate(method: Callable[..., str | None]) -> Any:
        @action(description=label, permissions=[permission], icon=icon)
        @wraps(method)
        def view(admin: Any, request: HttpRequest, **route: str) -> Any:
            rows = [admin.get_object(request, object_id) for object_id in route.values()]
            if None in rows:
                raise Http404
            answers = form(request, route.get("object_id"), data=request.POST or None)
            if not answers.is_valid():
                asked = question(*rows) if callable(question) else question
                return _ask(admin, request, answers, label, asked, *rows)
            values = {k: v for k, v in answers.cleaned_data.items() if not k.startswith("_")}
            target = None
            try:
                target = method(admin, request, *rows, **values)
            except Refusal as refusal:
                messages.error(request, str(refusal))
            return go_to(request, target, fallback=admin.page_url("changelist"))

        view.dialog = True  # which makes Unfold fetch it into a dialog
        return view

    return decorate


def _ask(
    admin: Any, request: HttpRequest, form: DialogForm, label: str, question: str, row: Any = None
) -> HttpResponse:
    """Ask in a dialog or, if the button was opened in a new tab, on a page."""
    if "HX-Request" in request.headers:
        dialog = {"title": f"{label}: {row}" if row else label, "description": question}
        context = {"form": form, "dialog": dialog, "form_submit_text": label}
        return render(request, "unfold/helpers/dialog.html", context)
    page = {"introduction": question, "submit_label": label}
    context = {"form": form, "view": page, "title": label, "opts": admin.opts, "object": row}
    return render(request, "core/form_page.html", admin.admin_site.each_context(request) | context)


def link(page: type[AdminPage], label: str = "", *, icon: str, permission: str = "") -> Any:
    """Make a button that leads to a page. By default it has that page's title and permission."""

    def view(admin: Any, request: HttpRequest, **route: str) -> HttpResponse:
        if not all(object_id.isdecimal() for object_id in route.values()):
            raise Http404
        return redirect(admin.page_url(page.url_name(), *route.values()))

    needed = [permission or page.permission_required]
    return action(description=label or page.title, permissions=needed, icon=icon)(view)
