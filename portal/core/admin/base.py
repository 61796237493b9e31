"""What every admin class derives from: scoping, personal data, and the link to the change log."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.contrib.admin.checks import ModelAdminChecks
from django.contrib.admin.options import IS_POPUP_VAR
from django.db.models import DateTimeField, Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from unfold import admin as unfold

from portal.core.admin.confirming import ConsequenceGuard
from portal.core.admin.filters import visible_filter
from portal.core.admin.inputs import DayAndTimeField, send_as_typed
from portal.core.admin.pages import AdminPage
from portal.core.admin.stale import StaleEditGuard
from portal.core.admin.submissions import on_repeat
from portal.core.errors import Refusal
from portal.core.models import Site, visible_to
from portal.core.personal_data import withheld_names
from portal.core.text import check_search


class _Guarded:
    """Rows and choices are those that the user may see, less any personal data."""

    personal_fields: Sequence[str] = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return visible_to(request.user, super().get_queryset(request))  # type: ignore[misc]

    def get_field_queryset(self, db: str | None, db_field: Any, request: HttpRequest) -> Any:
        # With their own relations, which their names may be made from.
        rows = db_field.related_model._default_manager.select_related()
        return visible_to(request.user, rows)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        if isinstance(db_field, DateTimeField):
            options["form_class"] = DayAndTimeField
        field = super().formfield_for_dbfield(db_field, request, **options)  # type: ignore[misc]
        return field and send_as_typed(field)

    def formfield_for_choice_field(
        self, db_field: Any, request: HttpRequest, **options: Any
    ) -> Any:
        # Unfold would offer a field with no default with its first choice already chosen.
        may_be_open = db_field.blank or not db_field.has_default()
        options.setdefault("choices", db_field.get_choices(may_be_open, [("", "Select value")]))
        return super().formfield_for_choice_field(db_field, request, **options)  # type: ignore[misc]

    def get_fieldsets(self, request: HttpRequest, obj: Model | None = None) -> list[Any]:
        withheld = withheld_names(request.user, self)

        def shown(line: str | Sequence[str]) -> Any:
            if isinstance(line, str):
                return None if line in withheld else line
            return tuple(name for name in line if name not in withheld)

        return [
            (title, {**options, "fields": list(filter(None, map(shown, options["fields"])))})
            for title, options in super().get_fieldsets(request, obj)  # type: ignore[misc]
        ]


class PortalTabularInline(_Guarded, unfold.TabularInline):
    extra = 0


class PortalStackedInline(_Guarded, unfold.StackedInline):
    extra = 0


class PortalAdmin(_Guarded, ConsequenceGuard, StaleEditGuard):
    # Pages of this model's own. The one at "import/" is `admin:<app>_<model>_import`.
    pages: Sequence[type[AdminPage]] = ()
    checks_class = ModelAdminChecks  # Unfold's own query the database, even before `migrate`
    list_per_page = 50
    warn_unsaved_form = True

    def get_urls(self) -> list[URLPattern]:
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        own = [
            path(
                page.route,
                self.admin_site.admin_view(page.as_view(model_admin=self)),
                name=f"{prefix}_{page.url_name()}",
            )
            for page in self.pages
        ]
        return own + super().get_urls()

    def page_url(self, name: str, *args: object) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_{name}", args=args)

    def url_of(self, row: Any) -> str:
        """The page to which a search leads."""
        return self.page_url("change", row.pk)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """Fill in the site, if the user has only one."""
        sites = list(visible_to(request.user, Site.objects.all())[:2])
        only_site = {"site": sites[0].pk} if len(sites) == 1 else {}
        return only_site | super().get_changeform_initial_data(request)

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        withheld = withheld_names(request.user, self)
        return [name for name in super().get_list_display(request) if name not in withheld]

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        withheld = withheld_names(request.user, self)
        return [name for name in super().get_search_fields(request) if name not in withheld]

    def get_search_results(self, request: HttpRequest, rows: Any, term: str) -> tuple[Any, bool]:
        try:
            check_search(term)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return rows.none(), False
        return super().get_search_results(request, rows, term)

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        withheld = withheld_names(request.user, self)
        entries = [entry for entry in super().get_list_filter(request) if entry not in withheld]
        return [visible_filter(self.model, entry) for entry in entries]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        is_withheld = lookup in withheld_names(request.user, self)
        return not is_withheld and super().lookup_allowed(lookup, value, request)

    def response_action(self, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse | None:
        """Run a bulk action, and show its refusal as a message."""
        try:
            return super().response_action(request, queryset)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect(request.get_full_path())

    def response_add(self, request: HttpRequest, obj: Any, *args: Any, **kwargs: Any) -> Any:
        response = super().response_add(request, obj, *args, **kwargs)
        if IS_POPUP_VAR in request.POST:  # which closes itself and does not redirect
            on_repeat(response, request.get_full_path(), f"{obj} has been added already.")
        return response

    def history_view(self, request: HttpRequest, object_id: str, **_: Any) -> HttpResponse:
        query = {"history": f"{self.opts.label_lower}:{object_id}"}
        return redirect(reverse("admin:core_change_changelist", query=query))

    def _log_nothing(self, *_: object) -> None:
        """Keep Django from writing a second, partial change log."""

    log_addition = log_change = log_deletions = _log_nothing


class ReadOnlyAdmin(PortalAdmin):
    """For what the portal works out or reads by itself. Rows still go with their owner."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Django asks this too when another model's delete page would cascade to ours.
        view_name = request.resolver_match.url_name if request.resolver_match else ""
        return not str(view_name).startswith(f"{self.opts.app_label}_{self.opts.model_name}_")
