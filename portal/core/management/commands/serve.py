import gc
import logging
import os
from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.db import connection, connections
from gunicorn.systemd import sd_notify

from portal import version
from portal.core.background import Queue
from portal.core.files import data_folder, write_atomically
from portal.core.management.base import PortalCommand
from portal.core.services import setup
from portal.core.serving import parts
from portal.core.serving.supervisor import Part, run_apart, supervise

logger = logging.getLogger(__name__)

PARTS = ["web", *(queue.value for queue in Queue), "beat"]
GARBAGE_KEPT = 10_000  # objects. Other commands leave far more, as they soon end.


class Command(PortalCommand):
    help = "Migrate, then run the web server, the workers and beat until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--bind", default="127.0.0.1:8000", metavar="HOST:PORT", help="default: %(default)s"
        )
        parser.add_argument(
            "--only", action="append", choices=PARTS, help="run just this part; may be repeated"
        )

    def handle(self, *, bind: str, only: list[str] | None, **_: Any) -> None:
        gc.set_threshold(GARBAGE_KEPT)
        wanted = only or PARTS
        runners: dict[str, Part] = {
            **{queue.value: partial(parts.run_worker, queue) for queue in Queue},
            "beat": parts.run_beat,
        }
        listener = parts.listen(bind) if "web" in wanted else None
        if os.geteuid() == 0:
            self.warn("Running as root. On a real host, give the portal a user of its own.")
        self.check()
        # Read now, so that the parts go on showing it if another is installed while they run.
        news = f"Version {version.running()} runs {', '.join(wanted)}."
        if set(wanted) != {"web"}:
            parts.wait_for_broker()
        connection.ensure_connection()  # so that a database which is down is named as the cause
        connections.close_all()
        run_apart("migrate", setup.migrate)
        if listener:
            runners["web"] = partial(parts.run_web, listener)
            if password := setup.create_first_administrator():
                self.hand_over(password)
            url = parts.url_of(listener)
            news += f"\nSite Portal is at {url} and its admin at {url}admin/"
        self.stdout.flush()
        parts.load_what_they_share(wanted)
        connections.close_all()  # a connection cannot be shared with a child
        supervise({name: runners[name] for name in wanted}, partial(self.announce, news))

    def announce(self, news: str) -> None:
        self.stdout.write(news)
        self.stdout.flush()
        sd_notify("READY=1", logger)

    def hand_over(self, password: str) -> None:
        login = f"Log in as {setup.FIRST_USERNAME} with the password"
        if self.stdout.isatty():
            self.stdout.write(f"{login} {password} (it is not shown again).")
        else:  # the output may well be a log
            path = data_folder("keys") / "first-password"
            write_atomically(path, f"{password}\n".encode())
            self.stdout.write(f"{login} in {path}, then delete that file.")
