"""Deleting a cloud or a group deletes no VM, and its pages say so."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.text import capfirst

from cloudsched.models import VM, VMLife
from cloudsched.scheduling.orders import why_undeletable
from portal.core.admin import PortalAdmin
from portal.core.consequences import Consequence
from portal.core.text import counted

_LISTED_AS = tuple(f"{capfirst(model._meta.verbose_name)}:" for model in (VM, VMLife))


class OwnerOfVms(PortalAdmin):
    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        listed, counts, lacking, protected = super().get_deleted_objects(objs, request)
        counts.pop(VM._meta.verbose_name_plural, None)
        return _without_vms(listed), counts, lacking, protected

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return self._about_the_vms(request, super().delete_view(request, *args, **kwargs))

    def response_action(self, request: HttpRequest, queryset: QuerySet[Any]) -> Any:
        return self._about_the_vms(request, super().response_action(request, queryset))

    def _about_the_vms(self, request: HttpRequest, response: Any) -> Any:
        """Add to Django's page that asks, or refuse in its place."""
        context = getattr(response, "context_data", None) or {}
        if "perms_lacking" not in context or context["perms_lacking"]:
            return response
        rows = list(context["queryset"]) if "queryset" in context else [context["object"]]
        if reason := " ".join(filter(None, map(why_undeletable, rows))):
            messages.error(request, reason)
            return redirect(self.page_url("changelist"))
        own = {str(row): row.vms.filter(foreign=False).count() for row in rows}
        if staying := {name: counted(vms, "VM") for name, vms in own.items() if vms}:
            outcome = "The portal only forgets them. Delete them on the cloud, or they cost money."
            context["consequences"] = [Consequence("These VMs keep running", staying, outcome)]
        return response


def _without_vms(entries: list[Any]) -> list[Any]:
    kept = (_without_vms(entry) if isinstance(entry, list) else entry for entry in entries)
    return [x for x in kept if x and (isinstance(x, list) or not x.startswith(_LISTED_AS))]
