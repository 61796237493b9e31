"""Pages of a report that also carry what its reader must know about the whole of it."""

from typing import Any

from rest_framework.pagination import BasePagination
from rest_framework.response import Response

from portal.core.api.pagination import NumberedPages


class WithWarnings(BasePagination):
    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        page["properties"]["warnings"] = {
            "type": "array",
            "items": {"type": "string"},
            "description": "They concern all the rows, and not only this page's.",
        }
        return page


class PagesWithWarnings(WithWarnings, NumberedPages):
    pass


def with_warnings(page: Response, warnings: list[str]) -> Response:
    page.data["warnings"] = warnings
    return page
