from functools import partial
from typing import Any

from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.functional import SimpleLazyObject
from unfold.sites import UnfoldAdminSite

from portal.console.dashboard import dashboard_context
from portal.console.navigation import sidebar, tabs
from portal.console.services.search import search
from portal.core.text import MAX_SEARCH


class PortalSite(UnfoldAdminSite):
    index_title = "Dashboard"

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        # Imported late: the admin package registers its classes with this site.
        from portal.core.admin.responses import shows_refusals
        from portal.core.admin.submissions import acts_once

        return super().admin_view(shows_refusals(acts_once(view)), cacheable)

    def index(self, request: Any, extra_context: Any = None) -> TemplateResponse:
        context = dashboard_context(request.user, request.GET.get("site", ""))
        return self._page(request, "console/dashboard.html", self.index_title, context)

    def search(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        term = request.GET.get("q", "").strip()[:MAX_SEARCH]
        results = list(search(self, request, term)) if term else []
        return self._page(
            request, "console/search.html", "Search", {"term": term, "results": results}
        )

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> Any:
        """Put off listing the apps: Django does so for every page, slowly, though few show it."""
        return SimpleLazyObject(partial(super().get_app_list, request, app_label))

    def get_sidebar_list(self, request: HttpRequest) -> list[dict[str, Any]]:
        return sidebar(request)

    def get_tabs_list(self, request: HttpRequest) -> list[dict[str, Any]]:
        return tabs(request)

    def _page(
        self, request: HttpRequest, template: str, title: str, context: dict[str, Any]
    ) -> TemplateResponse:
        request.current_app = self.name
        return TemplateResponse(
            request, template, {**self.each_context(request), "title": title, **context}
        )
