"""What is computed from the stored data: the six views, missing flavors and each cloud's use."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, cast

from django.urls import URLPattern, path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from cloudsched.api.rows import row_serializer
from cloudsched.scheduling import planning
from cloudsched.views import viewing
from cloudsched.views.domain import rows
from cloudsched.views.domain.views import VIEWS
from portal.core.api.filters import refuse_unknown_filters
from portal.core.models import User

_FILTERS = ("group_name", "cloud_name", "flavor", "target_alias", "authurl")


def _route(
    name: str, row_type: type, summary: str, compute: Callable[[User], Sequence[Mapping[str, Any]]]
) -> URLPattern:
    """A paged list, which can be filtered by those of `_FILTERS` that are its columns."""
    columns = [column for column in _FILTERS if column in row_type.__annotations__]

    class RowsView(generics.GenericAPIView[Any]):
        permission = "cloudsched.view_cloud"
        serializer_class = row_serializer(row_type)
        filter_backends = []

        @extend_schema(
            description=summary,
            parameters=[OpenApiParameter(column) for column in columns],
            responses=serializer_class(many=True),
        )
        def get(self, request: Request) -> Response:
            refuse_unknown_filters(self, columns)
            found = compute(cast(User, request.user))
            for column in columns:
                if wanted := request.query_params.get(column):
                    found = [row for row in found if row[column] == wanted]
            return self.get_paginated_response(self.paginate_queryset(found))

    slug = name.replace("_", "-")
    return path(f"{slug}/", RowsView.as_view(), name=f"cloud-{slug}")


urlpatterns = [
    *(
        _route(name, view.row_type, view.summary, partial(viewing.view_rows, name))
        for name, view in VIEWS.items()
    ),
    _route(
        "missing_flavors",
        rows.MissingFlavor,
        "Why each flavor that available-resources leaves out is not available.",
        planning.missing_flavors,
    ),
    _route("usage", rows.CloudUsage, "Each cloud's use against its ceilings.", viewing.cloud_usage),
]
