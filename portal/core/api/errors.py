"""Every error reply is an object with `detail`, one line for people, and perhaps `errors`."""

import logging
from typing import Any

from django.core import exceptions as django_errors
from django.db import DataError, IntegrityError, InterfaceError, OperationalError
from django.db.models import ProtectedError, RestrictedError
from rest_framework import exceptions, serializers, views
from rest_framework.response import Response

from portal.core.errors import Conflict, Refusal

logger = logging.getLogger(__name__)


class TooLarge(exceptions.APIException):
    status_code = 413


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField(help_text="What is wrong.")
    errors = serializers.JSONField(  # type: ignore[assignment]
        required=False, help_text="Each fault: by field, or as a list when a file is refused."
    )


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    match error:
        case Refusal():
            status = 409 if isinstance(error, Conflict) else 400
            return Response({"detail": str(error), "errors": error.faults}, status)
        case exceptions.ValidationError() | django_errors.ValidationError():
            faults = serializers.as_serializer_error(error)
            if django_errors.NON_FIELD_ERRORS in faults:
                faults["non_field_errors"] = faults.pop(django_errors.NON_FIELD_ERRORS)
            return Response({"detail": "The request is not valid.", "errors": faults}, 400)
        case ProtectedError() | RestrictedError():
            return Response({"detail": "Other objects depend on this one. Delete them first."}, 409)
        case IntegrityError():
            return Response({"detail": "This clashes with what is stored. Read it again."}, 409)
        case DataError() | OverflowError():
            return Response({"detail": "A value is too large to be stored or compared."}, 400)
        case django_errors.RequestDataTooBig() | django_errors.TooManyFieldsSent():
            return Response({"detail": "The request is too large."}, 413)
        case OperationalError() | InterfaceError():
            return _unavailable(error, "the database is down, busy or full")
        case OSError():
            return _unavailable(error, error.strerror or "a file could not be used")
    return views.exception_handler(error, context)


def _unavailable(error: Exception, cause: str) -> Response:
    logger.error("A request could not be served", exc_info=error)
    return Response({"detail": f"The portal cannot do this now: {cause}."}, 503)
