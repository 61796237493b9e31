"""The entry point of `manage.py` and of the `site-portal` script."""

import atexit
import gc
import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from portal import version


def main() -> None:
    # Django would answer with its own version.
    if sys.argv[-1] == "--version" or sys.argv[1:] == ["version"]:
        sys.stdout.write(f"{version.running()}\n")
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
    # NumPy would start a spinning thread for each core, for algebra that the portal does not use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Searching Django's modules for garbage, as they load and at exit, is a quarter of a short run.
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # JSON and APEL messages are, whatever the locale
    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Bad setting: {error}")
