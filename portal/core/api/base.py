"""What every serializer and viewset derives from, so that the API keeps the admin's rules."""

import copy
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Any, TypeVar

from django.db import models, transaction
from django.utils.decorators import method_decorator
from django.utils.functional import classproperty
from rest_framework import mixins, serializers, viewsets
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from portal.core.api.filters import filters_of, refuse_unknown_filters
from portal.core.api.preconditions import check_if_match, etag_of
from portal.core.fields import MAX_SECRET_LENGTH, EncryptedField
from portal.core.models import lock_row, visible_to
from portal.core.personal_data import withheld_names

ModelT = TypeVar("ModelT", bound=models.Model)

MAX_ITEMS = 10_000  # in one list, since each may take a query

_EDITS = ("PUT", "PATCH", "DELETE")
_WITH_ETAG = ("retrieve", "create", "update", "partial_update")


class PortalSerializer(serializers.ModelSerializer[ModelT]):
    """Runs the model's `full_clean`, scopes choices, and withholds secrets and personal data."""

    def build_standard_field(self, field_name: str, model_field: Any) -> Any:
        if isinstance(model_field, EncryptedField):
            return serializers.CharField, {
                "write_only": True,
                "required": False,
                "allow_blank": True,
                "trim_whitespace": False,
                "max_length": MAX_SECRET_LENGTH,
                "help_text": model_field.help_text,
            }
        return super().build_standard_field(field_name, model_field)

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        view = self.context.get("view")
        if view is None or getattr(view, "swagger_fake_view", False):
            return fields
        user = self.context["request"].user
        _narrow_choices(fields.values(), user)
        withheld = withheld_names(user, view)
        return {name: field for name, field in fields.items() if name not in withheld}

    def to_internal_value(self, data: Any) -> Any:
        for name, value in data.items() if isinstance(data, dict) else ():
            if isinstance(value, list) and len(value) > MAX_ITEMS:
                raise serializers.ValidationError({name: [f"Give at most {MAX_ITEMS:,} items."]})
        return super().to_internal_value(data)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        model: Any = self.Meta.model
        row: models.Model = copy.copy(self.instance) or model()
        columns = {field.name: field for field in row._meta.fields}
        for name in attrs.keys() & columns.keys():
            setattr(row, name, attrs[name])
        offered = {field.source for field in self.fields.values() if not field.read_only}
        # What the client cannot set and has no value yet is the view's to fill in.
        unset = [
            name
            for name, field in columns.items()
            if name not in offered and field.value_from_object(row) in field.empty_values
        ]
        before = {name: field.value_from_object(row) for name, field in columns.items()}
        row.full_clean(exclude=unset)
        # `clean` may tidy a value, as it does for the admin.
        tidied = [name for name in columns if columns[name].value_from_object(row) != before[name]]
        return attrs | {name: getattr(row, name) for name in tidied}


class PortalGenericViewSet(viewsets.GenericViewSet[ModelT]):
    # Replaces the model permission; `@post(permission=...)` sets it for one route.
    permission: str | None = None
    also_needs: Sequence[str] = ()  # further permissions
    personal_fields: Sequence[str] = ()
    lookup_value_regex = "[0-9]{1,18}"

    @classproperty
    def queryset(cls: Any) -> Any:  # noqa: N805
        """All rows of the serializer's model, unless a subclass names others."""
        return cls.serializer_class.Meta.model.objects.all()

    def get_queryset(self) -> models.QuerySet[ModelT]:
        return visible_to(self.request.user, super().get_queryset())

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        is_conditional = "If-Match" in request.headers and request.method in _EDITS
        with transaction.atomic() if is_conditional else nullcontext():
            response = super().dispatch(request, *args, **kwargs)
            if is_conditional and response.status_code >= 400:
                transaction.set_rollback(True)
            return response

    def get_object(self) -> ModelT:
        row = super().get_object()
        expected = self.request.headers.get("If-Match")
        if expected and self.request.method not in SAFE_METHODS and self.action != "metadata":
            if self.request.method in _EDITS:
                lock_row(row)
                row = super().get_object()
            check_if_match(expected, etag_of(self.get_serializer(row)))
        return row

    def finalize_response(self, request: Any, response: Any, *args: Any, **kwargs: Any) -> Any:
        serializer = getattr(getattr(response, "data", None), "serializer", None)
        if self.action in _WITH_ETAG and isinstance(serializer, serializers.ModelSerializer):
            response["ETag"] = etag_of(serializer)
        return super().finalize_response(request, response, *args, **kwargs)


class ReadOnlyViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, PortalGenericViewSet[ModelT]
):
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        refuse_unknown_filters(self, filters_of(self))
        return super().list(request, *args, **kwargs)


@method_decorator(transaction.atomic, name="create")
@method_decorator(transaction.atomic, name="update")
@method_decorator(transaction.atomic, name="destroy")
class EditableViewSet(
    mixins.CreateModelMixin,
    mixins.UpdateModelMixin,
    mixins.DestroyModelMixin,
    ReadOnlyViewSet[ModelT],
):
    """Each write is one transaction, with its change-log entry and the work that it causes."""


def valid(kind: type[serializers.Serializer[Any]], data: Any, request: Request) -> dict[str, Any]:
    """The values of a request's query or body. If they are not valid, the reply is 400."""
    given = kind(data=data, context={"request": request})
    _narrow_choices(given.fields.values(), request.user)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


def _narrow_choices(fields: Iterable[Any], user: Any) -> None:
    for field in fields:
        relation = getattr(field, "child_relation", field)
        if getattr(relation, "queryset", None) is not None:
            relation.queryset = visible_to(user, relation.queryset.all())
