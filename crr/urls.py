from django.urls import path, re_path

from crr import views

urlpatterns = [
    path("crr.json", views.download, name="crr-default"),
    path("crr/schema.json", views.schema, name="crr-schema"),
    # No dot or slash comes first, so the name cannot lead out of the published folder.
    re_path(r"^crr/(?P<name>[A-Za-z0-9][A-Za-z0-9._+-]{0,99})\.json$", views.download, name="crr"),
    path("", views.index, name="index"),
]
