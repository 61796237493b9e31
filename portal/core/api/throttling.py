from typing import Any

from rest_framework.request import Request
from rest_framework.throttling import UserRateThrottle


class Throttle(UserRateThrottle):
    """Lets requests through while Redis is down: an edit matters more than its count."""

    def allow_request(self, request: Request, view: Any) -> bool:
        from redis import RedisError  # which is slow to load, and commands load this module

        try:
            return super().allow_request(request, view)
        except RedisError:
            return True
