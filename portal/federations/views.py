"""The public route."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.cache import get_conditional_response
from django.views.decorators.gzip import gzip_page

from crr.domain.entries import Version
from crr.views import open_document
from portal.core.errors import Refusal
from portal.federations.models import Federation
from portal.federations.services.merging import merged_document


@gzip_page
@open_document
def download(request: HttpRequest, version: Version, name: str) -> HttpResponse:
    federation = Federation.once_named(name)
    if federation is None or not federation.is_public:
        return JsonResponse({"detail": "There is no such public federation."}, status=404)
    if name.lower() != federation.name.lower():
        return redirect(reverse("federation-crr", args=[federation.name], query=request.GET))
    try:
        document = merged_document(federation, version)
    except Refusal:  # a member's own file cannot be written, which its finding says
        return JsonResponse({"detail": "This document is not available now."}, status=503)
    headers = {"ETag": document.etag, "Cache-Control": "no-cache"}
    response = HttpResponse(document.content, "application/json", headers=headers)
    return get_conditional_response(request, document.etag, response=response) or response
