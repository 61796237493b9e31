"""A worker starts with one process, and gets more once its work has to wait."""

import time
from typing import Any

from celery.worker.autoscale import Autoscaler

PATIENCE_SECONDS = 1.0


class Grower(Autoscaler):
    """It never ends a process, since one that seems idle may have left work to a thread."""

    _short_since: float | None = None

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options, keepalive=PATIENCE_SECONDS)  # how often it is asked

    def maybe_scale(self, req: object = None) -> None:
        if self.qty <= self.processes:
            self._short_since = None
        elif self._short_since is None:
            self._short_since = time.monotonic()
        elif time.monotonic() - self._short_since >= PATIENCE_SECONDS / 2:
            super().maybe_scale(req)

    def scale_down(self, n: int) -> None:
        pass
