from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from unfold.decorators import display

from crr.admin import suggestions
from crr.admin.forms import AccessPointFormSet, EntryFields, ResourceForm, ShareFormSet
from crr.admin.imports import ImportPage
from crr.admin.parts import abridged, number
from crr.models import AccessPoint, Resource, Share
from crr.services import editing
from crr.services.storing import MAX_LOGGED_ROWS
from portal.core.admin import PortalAdmin, PortalStackedInline, PortalTabularInline, button, link
from portal.core.admin.layout import column, fieldset
from portal.core.errors import Refusal
from portal.core.text import counted

_SOON = "The download follows once a worker has written it; the dashboard says when."


class PartInline(EntryFields):
    """Whoever may edit a resource may edit all of it, since its parts are checked together."""

    ordering_field = "position"
    hide_ordering_field = True
    suggest: Callable[[HttpRequest, Resource], list[suggestions.Initial]]

    def get_extra(self, request: HttpRequest, obj: Resource | None = None, **_: Any) -> int:
        return len(self.suggest(request, obj)) if obj else 0

    def has_view_permission(self, request: HttpRequest, obj: Resource | None = None) -> bool:
        return True

    def has_change_permission(self, request: HttpRequest, obj: Resource | None = None) -> bool:
        return request.user.has_perm("crr.change_resource" if obj else "crr.add_resource")

    has_add_permission = has_delete_permission = has_change_permission


class ShareInline(PartInline, PortalTabularInline):
    model = Share
    formset = ShareFormSet
    suggest = staticmethod(suggestions.for_shares)
    fields = [
        *("name", "type", "max_walltime_minutes", "max_cputime_minutes", "max_main_memory_gb"),
        *("assigned_vos", "own_keys", "position"),
    ]
    hide_title = True


class AccessPointInline(PartInline, PortalStackedInline):
    model = AccessPoint
    formset = AccessPointFormSet
    suggest = staticmethod(suggestions.for_access_points)
    fields = [("name", "flavour", "version"), ("endpoint_urls", "shares"), "own_keys", "position"]


@admin.register(Resource)
class ResourceAdmin(EntryFields, PortalAdmin):
    form = ResourceForm
    inlines = [ShareInline, AccessPointInline]  # in this order: see ShareFormSet
    pages = [ImportPage]
    list_display = ["name", "site", "state", "jobmanager", "cpus", "capacity", "vos", "share_names"]
    list_filter = ["site", "is_draft", "status", "type", "jobmanager"]
    search_fields = [
        *("name", "jobmanager", "os", "assigned_vos", "comment"),
        *("shares__name", "access_points__endpoint_urls", "access_points__flavour"),
    ]
    fieldsets = [
        fieldset(None, ("site", "name", "status"), "assigned_vos", "is_draft"),
        fieldset("Software", ("type", "os"), ("jobmanager", "jobmanager_version")),
        fieldset(
            "Capacity and limits",
            ("number_logical_cpus", "capacity_hs06", "coprocessor"),
            ("default_walltime_minutes", "default_cputime_minutes", "memory_gb"),
        ),
        fieldset("More", "comment", ("own_keys", "position")),
    ]
    compressed_fields = False  # labels go above their fields, three of which share a line
    change_form_before_template = "crr/resource_form_top.html"
    actions = ["publish_selected", "withdraw_selected", "clone_selected"]
    actions_list = ["to_import"]
    actions_detail = ["clone"]

    to_import = link(ImportPage, icon="upload_file")

    vos = column("assigned_vos", "VOs", abridged)
    cpus = column("number_logical_cpus", "logical CPUs", number, ordering="number_logical_cpus")
    capacity = column("capacity_hs06", "capacity (HS06)", number, ordering="capacity_hs06")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Resource]:
        return super().get_queryset(request).select_related("site").prefetch_related("shares")

    def response_action(self, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse | None:
        is_on_all = request.POST.get("select_across") == "1"
        if is_on_all and queryset.count() > MAX_LOGGED_ROWS:
            raise Refusal(
                f"An action takes up to {MAX_LOGGED_ROWS} resources at a time. Narrow the list, "
                "or import a file."
            )
        return super().response_action(request, queryset)

    def view_on_site(self, resource: Resource) -> str:
        return reverse("crr", args=[resource.site.name])

    def get_formset_kwargs(
        self, request: HttpRequest, obj: Resource, inline: PartInline, prefix: str
    ) -> dict[str, Any]:
        initial = inline.suggest(request, obj) if obj.pk else []
        return super().get_formset_kwargs(request, obj, inline, prefix) | {"initial": initial}

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], **options: Any
    ) -> HttpResponse:
        response = super().render_change_form(request, context, **options)  # stamps what is stored
        form = context["adminform"].form
        initial = suggestions.for_resource(request, options["obj"])
        filled = [form[name] for name in initial if name in form.fields]
        for field in filled:
            field.initial = initial[field.name]
        for inline in context["inline_admin_formsets"]:
            filled += [row["name"] for row in inline.formset.extra_forms if row.initial]
        context["filled_in"] = filled
        return response

    @display(
        description="status", ordering="status", label={"production": "success", "draft": "warning"}
    )
    def state(self, resource: Resource) -> str | None:
        return "draft" if resource.is_draft else resource.status or None

    @display(description="shares")
    def share_names(self, resource: Resource) -> str:
        return abridged([share.name for share in resource.shares.all()])

    @button(
        "Clone",
        question="The copy has the same shares and access points, and starts as a draft.",
        permission="crr.add_resource",
        icon="content_copy",
    )
    def clone(self, request: HttpRequest, resource: Resource) -> str:
        copy = editing.clone(resource)
        messages.success(request, f"{copy} is a draft. Untick Draft to publish it.")
        return self.url_of(copy)

    @admin.action(description="Clone as drafts", permissions=["add"])
    @transaction.atomic
    def clone_selected(self, request: HttpRequest, resources: QuerySet[Resource]) -> None:
        messages.success(request, f"Made {', '.join(str(editing.clone(r)) for r in resources)}.")

    @admin.action(description="Publish (no longer drafts)", permissions=["change"])
    def publish_selected(self, request: HttpRequest, resources: QuerySet[Resource]) -> None:
        count = editing.set_draft(resources, False)
        messages.success(request, f"Made {counted(count, 'draft')} public. {_SOON}")

    @admin.action(description="Withdraw (turn into drafts)", permissions=["change"])
    def withdraw_selected(self, request: HttpRequest, resources: QuerySet[Resource]) -> None:
        count = editing.set_draft(resources, True)
        messages.success(request, f"Withdrew {counted(count, 'resource')}. {_SOON}")
