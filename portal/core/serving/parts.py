"""The processes of a running portal. Each `run_` function is a supervisor's `Part`."""

import os
import re
import socket
import time
import warnings
from collections.abc import Collection
from contextlib import suppress
from importlib import import_module
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import beat_init, worker_ready
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from portal.celery import app
from portal.core.background import Queue, broker
from portal.core.errors import Refusal
from portal.core.serving.supervisor import GRACE_SECONDS, StartReport

THREADS_PER_WEB_PROCESS = 4
# Redis may have been started at the same moment as the portal.
BROKER_WAIT_SECONDS = 10
# These would be imported only once a part is at work. Each worker's process uses cffi.
LATE_IMPORTS = (
    *("celery.apps.beat", "celery.apps.worker", "celery.concurrency.prefork"),
    *("celery.worker.consumer", "cffi.cparser", "cryptography.x509"),
)


def listen(address: str) -> socket.socket:
    """Take the port now, and keep it, so that requests wait while the web server restarts."""
    match = re.fullmatch(r"(?:\[(.+)\]|([^:]+)):([0-9]{1,5})", address)
    if not match or int(match[3]) > 65_535:
        raise Refusal(f'--bind takes HOST:PORT, such as 127.0.0.1:8000, not "{address}".')
    family = socket.AF_INET6 if match[1] else socket.AF_INET
    try:
        return socket.create_server((match[1] or match[2], int(match[3])), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise Refusal(f"Cannot listen on {address}: {cause}. Give --bind another.") from error


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def wait_for_broker() -> None:
    """Wait for the broker, and refuse if it stays down, since a worker would wait for good."""
    deadline = time.monotonic() + BROKER_WAIT_SECONDS
    while fault := broker.fault():
        if time.monotonic() > deadline:
            which = "Redis at REDIS_URL" if settings.REDIS_URL else "the embedded queue"
            raise Refusal(f"The workers cannot start, as they cannot use {which}. {fault}")
        time.sleep(0.5)


def load_what_they_share(names: Collection[str]) -> None:
    """Import before the parts are forked, or each would hold a copy of its own."""
    if "web" in names:
        get_wsgi_application()
        get_resolver().reverse_dict  # noqa: B018  # which compiles every route
    if set(names) != {"web"}:
        os.environ["CELERY_SKIP_CHECKS"] = "1"  # `serve` has run them
        with suppress(ImportError):  # which the part that needs the module reports
            app.loader.import_default_modules()
            app.finalize()
            for module in LATE_IMPORTS:
                import_module(module)


class WebServer(BaseApplication):
    def __init__(self, **options: object) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return get_wsgi_application()


def run_web(listener: socket.socket, report: StartReport) -> None:
    os.environ.pop("NOTIFY_SOCKET", None)  # or gunicorn tells systemd that the portal is up
    report.listen_to("gunicorn.error")
    WebServer(
        bind=f"fd://{os.dup(listener.fileno())}",
        workers=settings.PROCESSES["web"],
        worker_class="gthread",
        threads=THREADS_PER_WEB_PROCESS,
        preload_app=True,
        graceful_timeout=GRACE_SECONDS - 2,
        limit_request_line=8190,  # the admin keeps its filters in the address
        secure_scheme_headers={},  # the settings say when a proxy is believed
        control_socket_disable=True,
        loglevel="warning",
        post_worker_init=lambda _worker: report.started(),
    ).run()


def run_worker(queue: Queue, report: StartReport) -> None:
    report.listen_to("celery")
    worker_ready.connect(lambda **_: report.started(), weak=False)
    warnings.simplefilter("ignore", SecurityWarning)  # about root, of which `serve` has warned
    app.Worker(
        hostname=f"{queue}@{socket.gethostname()}",
        queues=[queue.value],
        autoscale=(settings.PROCESSES[queue], 1),
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()


def run_beat(report: StartReport) -> None:
    beat_init.connect(lambda **_: report.started(), weak=False)
    app.Beat(quiet=True).run()
