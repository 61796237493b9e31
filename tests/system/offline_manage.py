"""manage.py for a portal that is fed random input: it can open no connection and run no program."""

import sys
from pathlib import Path

FORBIDDEN = (
    "socket.connect",
    "socket.getaddrinfo",
    "socket.gethostby",
    "socket.sendto",
    "subprocess.",
)
MARKER = "Tried to reach outside"


def forbid(event, arguments):
    if event.startswith(FORBIDDEN):
        # The schema's generator looks for GDAL with ldconfig and gcc, and does without.
        if event != "subprocess.Popen" or arguments[0] == sys.executable:
            sys.stderr.write(f"{MARKER}: {event} {arguments[:2]}\n")
        raise PermissionError(MARKER)


if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).parents[2])
    from portal.cli import main

    sys.addaudithook(forbid)
    main()
