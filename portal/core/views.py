from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from portal.core.services.health import check_health


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    parts = check_health()
    return JsonResponse(
        {part: "up" if is_up else "down" for part, is_up in parts.items()},
        status=200 if all(parts.values()) else 503,
    )


@csrf_exempt
def no_such_route(request: HttpRequest) -> JsonResponse:
    """Answer a mistyped API address with the API's kind of error, and not with a web page."""
    return JsonResponse({"detail": "There is no such route. /api/docs/ lists them."}, status=404)
