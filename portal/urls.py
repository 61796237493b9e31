from django.conf import settings
from django.contrib import admin
from django.urls import include, path, re_path
from django.views.decorators.cache import cache_page
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView

from portal.console.metrics import MetricsView
from portal.core.views import healthz, no_such_route

admin.autodiscover()

api_v1 = [
    path("", include("portal.core.api.urls")),
    path("", include("portal.console.api.urls")),
    path("", include("portal.configuration.api")),
    path("", include("portal.federations.api.urls")),
    path("crr/", include("crr.api.urls")),
    path("accounting/", include("accounting.api.urls")),
    path("cloud/", include("cloudsched.api.urls")),
]

schema = SpectacularAPIView.as_view()  # takes a second to make

urlpatterns = [
    path("", include("crr.urls")),
    path("", include("portal.federations.urls")),
    path("healthz", healthz, name="healthz"),
    path("metrics", MetricsView.as_view(), name="metrics"),
    path("api/v1/", include((api_v1, "api"))),
    re_path(r"^api/v1/[\s\S]*/$", no_such_route),
    path("api/schema/", cache_page(600, cache="process")(schema), name="schema"),
    path("api/docs/", SpectacularSwaggerView.as_view(), name="api-docs"),
    path("admin/", admin.site.urls),
]
if settings.OIDC_ISSUER:
    urlpatterns.append(path("oidc/", include("portal.core.sso.urls")))
