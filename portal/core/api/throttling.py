from typing import Any

from redis import RedisError
from rest_framework.request import Request
from rest_framework.throttling import UserRateThrottle


class Throttle(UserRateThrottle):
    """Lets requests through while Redis is down: an edit matters more than its count."""

    def allow_request(self, request: Request, view: Any) -> bool:
        try:
            return super().allow_request(request, view)
        except RedisError:
            return True
