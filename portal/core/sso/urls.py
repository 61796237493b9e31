from django.urls import path

from portal.core.sso import views

# The library looks the routes up by these names.
urlpatterns = [
    path("login/", views.start, name="oidc_authentication_init"),
    path("callback/", views.finish, name="oidc_authentication_callback"),
]
