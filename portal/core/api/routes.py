"""Decorators that state a route's serializers once, for both its handling and its schema."""

from collections.abc import Callable
from functools import partial, wraps
from inspect import isclass
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BooleanField, ListSerializer, Serializer

from portal.core.api.base import valid
from portal.core.api.filters import refuse_unknown_filters
from portal.core.errors import Refusal

Decorator = Callable[[Callable[..., Any]], Any]

CSV = {(200, "text/csv"): str}


class DryRunQuery(Serializer[Any]):
    dry_run = BooleanField(default=False, help_text="Only report what would change.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "dry-run" in self.initial_data:  # as the commands spell it; the real thing would happen
            raise Refusal("For a dry run, put dry_run=true in the query string.")
        return attrs


def operation(*, query: Any = None, body: Any = None, reply: Any = None) -> Decorator:
    """Make a view's method take valid values and return a plain result.

    The method gets the route's object, if it has one, and then the values of the `query` and
    `body` serializers by name. A `body` that is no serializer is the method's own to read.

    `reply` is a serializer, or one for each status, of which the first shows the result. Without
    it, the view's own serializer does. A result that is a response already is sent as it is.
    """
    replies = reply if isinstance(reply, dict) else {200: reply}
    status, shown_by = next(iter(replies.items()))

    def decorate(method: Callable[..., Any]) -> Any:
        @wraps(method)
        def handle(view: Any, request: Request, **_: Any) -> HttpResponse:
            rows = [view.get_object()] if getattr(view, "detail", False) else []
            if request.method == "GET":
                refuse_unknown_filters(view, query().fields if query else ())
            values = valid(query, request.query_params, request) if query else {}
            if isclass(body) and issubclass(body, Serializer):
                values |= valid(body, request.data, request)
            result = method(view, *rows, **values)
            if isinstance(result, HttpResponse):
                return result
            return Response(None if result is None else _show(result, shown_by, view), status)

        schema: dict[str, Any] = {"responses": reply} if reply else {}
        parameters = [query] if query else []
        return extend_schema(parameters=parameters, request=body, filters=False, **schema)(handle)

    return decorate


def route(
    verb: str,
    *,
    detail: bool = True,
    query: Any = None,
    body: Any = None,
    reply: Any = None,
    **options: Any,
) -> Decorator:
    """Add an `operation` to a viewset, under the method's name. The options are `@action`'s."""

    def decorate(method: Any) -> Any:
        handle = operation(query=query, body=body, reply=reply)(method)
        defaults = {"url_path": method.__name__.replace("_", "-"), "pagination_class": None}
        verbs: Any = [verb]
        return action(verbs, detail, **handle.kwargs | defaults | options)(handle)

    return decorate


get = partial(route, "get")
post = partial(route, "post")


def _show(result: Any, serializer: Any, view: Any) -> Any:
    if serializer is None:
        return view.get_serializer(result).data
    context = {"request": view.request, "view": view}
    if isinstance(serializer, ListSerializer):
        child: Any = type(serializer.child)
        return child(result, many=True, context=context).data
    return serializer(result, context=context).data
