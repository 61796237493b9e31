"""The library's two views. Whatever goes wrong leads back to the login page, with a message."""

import logging

import jwt
import requests
from django.contrib import messages
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from mozilla_django_oidc import views

from portal.core.errors import Refusal
from portal.core.middleware import Handler
from portal.core.sso import provider

logger = logging.getLogger(__name__)


class StartView(views.OIDCAuthenticationRequestView):
    get_settings = staticmethod(provider.get_setting)


class FinishView(views.OIDCAuthenticationCallbackView):
    def login_failure(self) -> HttpResponse:
        raise Refusal("Single sign-on was cancelled, or your account may not log in.")


def _explaining_failure(view: Handler) -> Handler:
    def explained(request: HttpRequest) -> HttpResponse:
        try:
            return view(request)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        except (requests.RequestException, jwt.PyJWTError, SuspiciousOperation) as error:
            logger.warning("Single sign-on failed: %s", error)
            messages.error(request, "Single sign-on failed. The portal's log has the cause.")
        return redirect("admin:login")

    return explained


start = _explaining_failure(StartView.as_view())
finish = _explaining_failure(FinishView.as_view())
