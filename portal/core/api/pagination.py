from typing import Any

from rest_framework import pagination, serializers
from rest_framework.request import Request

MAX_PAGE_SIZE = 1000


class _ChosenPageSize:
    page_size_query_param: str | None = "page_size"
    page_size_query_description: Any = f"Rows on a page, from 1 to {MAX_PAGE_SIZE}; 100 by default."

    def get_page_size(self, request: Request) -> int:
        """Give the size asked for, or refuse it: a silently shorter page looks like the last."""
        field = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE)
        try:
            return field.run_validation(request.query_params.get("page_size") or 100)
        except serializers.ValidationError as error:
            raise serializers.ValidationError({"page_size": error.detail}) from None


class NumberedPages(_ChosenPageSize, pagination.PageNumberPagination):
    """Pages with a total. Works on a list as well as on a queryset."""


class CursorPages(_ChosenPageSize, pagination.CursorPagination):
    """For tables too large to count: any page costs the same."""

    ordering = "-id"
