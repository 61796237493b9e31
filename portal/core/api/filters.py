"""Filters that reveal nothing which the reply itself would withhold."""

from collections.abc import Iterable, Mapping
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import QuerySet
from django_filters.rest_framework import DjangoFilterBackend
from django_filters.utils import translate_validation
from rest_framework import filters
from rest_framework.exceptions import PermissionDenied, ValidationError
from rest_framework.request import Request

from portal.core.models import VIEW_PERSONAL_DATA, visible_to
from portal.core.personal_data import withheld_names
from portal.core.text import check_search

MAX_REPEATS = 20


class FieldFilter(DjangoFilterBackend):
    def get_filterset(self, request: Request, queryset: QuerySet[Any], view: Any) -> Any:
        withheld = withheld_names(request.user, view)
        for parameter in request.query_params:
            if parameter in withheld:
                raise PermissionDenied(f"To filter by {parameter} you need {VIEW_PERSONAL_DATA}.")
        filterset = super().get_filterset(request, queryset, view)
        for choice in filterset.filters.values() if filterset else ():
            if isinstance(getattr(choice, "queryset", None), QuerySet):
                choice.queryset = visible_to(request.user, choice.queryset)
        return filterset

    def filter_queryset(self, request: Request, queryset: QuerySet[Any], view: Any) -> Any:
        """Apply the filters. One that is repeated means any of its values."""
        filterset = self.get_filterset(request, queryset, view)
        if filterset is None:
            return queryset
        query = request.query_params.copy()
        for name, values in request.query_params.lists():
            if name in filterset.filters and len(values) > 1:
                if len(values) > MAX_REPEATS:
                    raise ValidationError({name: f"Give at most {MAX_REPEATS} values."})
                del query[name]
                each = (_filtered(filterset, {name: value}, queryset) for value in values)
                queryset = reduce(or_, each)
        return _filtered(filterset, query, queryset)


def _filtered(filterset: Any, query: Mapping[str, Any], rows: QuerySet[Any]) -> QuerySet[Any]:
    narrower = type(filterset)(query, rows, request=filterset.request)
    narrower.filters = filterset.filters  # whose choices are those that the user may see
    if not narrower.is_valid():
        raise translate_validation(narrower.errors)
    return narrower.qs


class SearchFilter(filters.SearchFilter):
    def get_search_terms(self, request: Request) -> list[str]:
        check_search(request.query_params.get(self.search_param, ""))
        return super().get_search_terms(request)

    def get_search_fields(self, view: Any, request: Request) -> list[str]:
        withheld = withheld_names(request.user, view)
        return [name for name in getattr(view, "search_fields", ()) if name not in withheld]

    def get_schema_operation_parameters(self, view: Any) -> Any:
        return (
            super().get_schema_operation_parameters(view) if hasattr(view, "search_fields") else []
        )


def filters_of(view: Any) -> list[str]:
    """Name the parameters that the filter backends take for a viewset's list."""
    filterset = FieldFilter().get_filterset_class(view, view.queryset)
    return [*getattr(filterset, "base_filters", ()), *["search"] * hasattr(view, "search_fields")]


def refuse_unknown_filters(view: Any, its_own: Iterable[str]) -> None:
    """Refuse a parameter that a list would ignore, since its answer would then be a wrong one."""
    paginator = getattr(view, "paginator", None)
    paging = ("page_query_param", "page_size_query_param", "cursor_query_param")
    known = {*its_own, *(getattr(paginator, name) for name in paging if hasattr(paginator, name))}
    if unknown := sorted(view.request.query_params.keys() - known - {"format"}):
        names = ", ".join(sorted(known)) or "none"
        raise ValidationError(dict.fromkeys(unknown, f"There is no such filter. It has: {names}."))
