"""Filters that reveal nothing which the reply itself would withhold."""

from typing import Any

from django.db.models import QuerySet
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework import filters
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from portal.core.models import VIEW_PERSONAL_DATA, visible_to
from portal.core.personal_data import withheld_names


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


class SearchFilter(filters.SearchFilter):
    def get_search_fields(self, view: Any, request: Request) -> list[str]:
        withheld = withheld_names(request.user, view)
        return [name for name in getattr(view, "search_fields", ()) if name not in withheld]

    def get_schema_operation_parameters(self, view: Any) -> Any:
        return (
            super().get_schema_operation_parameters(view) if hasattr(view, "search_fields") else []
        )
