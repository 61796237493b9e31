"""Every admin page and API route, found from the URL configuration so that none is forgotten."""

from typing import NamedTuple

from django.contrib import admin
from django.urls import get_resolver, reverse

# They end the session, or only lead to a page that is walked anyway.
SKIPPED = {"admin:logout", "admin:login", "admin:view_on_site", "admin:app_list", "admin:jsi18n"}
SKIPPED |= {"api:shipping-script"}  # it is public, and the same for everyone


class Route(NamedTuple):
    name: str
    model: type | None
    takes_id: bool
    methods: frozenset

    @property
    def is_api(self):
        return self.name.startswith("api:")

    @property
    def label(self):
        return self.model._meta.label_lower if self.model else ""

    @property
    def is_list(self):
        return self.name.endswith(("_changelist", "-list"))

    def url(self, row=None):
        return reverse(self.name, args=[row.pk] if self.takes_id else [])


def all_routes():
    found = {route.name: route for route in _routes(get_resolver().url_patterns, "")}
    return [route for name, route in found.items() if name not in SKIPPED]


def _routes(patterns, namespace):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from _routes(pattern.url_patterns, pattern.namespace or namespace)
        elif namespace and pattern.name:
            name, takes_id = f"{namespace}:{pattern.name}", bool(pattern.pattern.regex.groups)
            describe = _api_route if namespace == "api" else _admin_route
            model, methods = describe(pattern)
            yield Route(name, model, takes_id, frozenset(methods) - {"head", "options"})


def _api_route(pattern):
    view = pattern.callback.cls
    methods = getattr(pattern.callback, "actions", None)
    model = getattr(getattr(view, "queryset", None), "model", None)
    return model, methods or [name for name in view.http_method_names if hasattr(view, name)]


def _admin_route(pattern):
    models = {f"{m._meta.app_label}_{m._meta.model_name}_": m for m in admin.site._registry}
    models["auth_user_"] = models["core_user_"]  # Django's name for the password page
    model = next((m for prefix, m in models.items() if pattern.name.startswith(prefix)), None)
    return model, ["get", "post"]
