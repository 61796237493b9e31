from django.urls import path

from portal.federations.views import download

urlpatterns = [path("federations/<str:name>.json", download, name="federation-crr")]
