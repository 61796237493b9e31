"""Django's list filters offer every value in the database; these offer what the user may see."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import get_fields_from_path
from django.db import models
from django.http import HttpRequest

from portal.core.models import visible_to


class VisibleRelatedFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        rows = visible_to(request.user, field.related_model._default_manager.all())
        return [(row.pk, str(row)) for row in rows.select_related()]


class VisibleValuesFilter(admin.AllValuesFieldListFilter):
    def __init__(self, field: Any, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(field, request, *args, **kwargs)
        self.lookup_choices = visible_to(request.user, self.lookup_choices)


def visible_filter(model: type[models.Model], entry: Any) -> Any:
    """An entry of `list_filter`, with Django's choice of filter replaced where that would leak."""
    if not isinstance(entry, str):
        return entry
    field = get_fields_from_path(model, entry)[-1]
    if field.is_relation:
        return entry, VisibleRelatedFilter
    has_fixed_choices = field.choices or isinstance(field, models.BooleanField | models.DateField)
    return entry if has_fixed_choices else (entry, VisibleValuesFilter)
