"""Reads the job and slot ads of an HTCondor pool, and drains its machines.

The bindings take their settings and credentials from the process's environment, once, and cannot
be interrupted. So each query runs in a process of its own, with an environment made for it.
"""

import json
import math
import os
import subprocess
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cloudsched.clients.ads import JOB_ATTRIBUTES, SLOT_ATTRIBUTES, PoolAds
from cloudsched.domain.programs import python_command, python_environment
from portal.core.errors import Refusal

SHARE_FOR_CALLS = 0.75  # of the deadline, so that a program can still say which ones hung


def environment(token_folder: str, timeout_seconds: float) -> dict[str, str]:
    settings = {
        "SEC_CLIENT_AUTHENTICATION_METHODS": "IDTOKENS, ANONYMOUS",
        "SEC_TOKEN_DIRECTORY": token_folder,
        "SEC_TOKEN_SYSTEM_DIRECTORY": token_folder,
        "SEC_PASSWORD_DIRECTORY": os.devnull,
        "SEC_TOKEN_POOL_SIGNING_KEY_FILE": os.devnull,
        "QUERY_TIMEOUT": math.ceil(timeout_seconds),
        "Q_QUERY_TIMEOUT": math.ceil(timeout_seconds),
    }
    return {
        **python_environment(),
        "CONDOR_CONFIG": "ONLY_ENV",
        **{f"_CONDOR_{name}": str(value) for name, value in settings.items()},
    }


def read_pool(
    address: str,
    token: str,
    schedds: Sequence[str] = (),
    *,
    timeout_seconds: float,
    deadline_seconds: float,
) -> PoolAds:
    """Give the jobs of these schedds, or of all, and the slots of every VM, or raise `Refusal`."""
    request = {
        "job_attributes": JOB_ATTRIBUTES,
        "slot_attributes": SLOT_ATTRIBUTES,
        "schedds": schedds,
    }
    reply = _run("htcondor_query", address, token, request, timeout_seconds, deadline_seconds)
    return PoolAds(**reply)


def drain(
    address: str,
    token: str,
    machines: list[str],
    *,
    timeout_seconds: float,
    deadline_seconds: float,
) -> dict[str, str]:
    """Tell each machine to stop once its jobs have ended. Gives the fault of each that was not."""
    request = {"machines": machines}
    reply = _run("htcondor_drain", address, token, request, timeout_seconds, deadline_seconds)
    return dict(reply["faults"])


def _run(
    program: str,
    address: str,
    token: str,
    request: dict[str, Any],
    timeout_seconds: float,
    deadline_seconds: float,
) -> Any:
    if not find_spec("htcondor2"):
        raise Refusal("HTCondor's Python bindings are not available on this platform.")
    with TemporaryDirectory() as folder:
        token_file = Path(folder, "token")
        token_file.touch(mode=0o600)
        token_file.write_text(token.strip() + "\n")
        try:
            child = subprocess.run(
                python_command(f"cloudsched.clients.{program}"),
                input=json.dumps(
                    request | {"address": address, "seconds": deadline_seconds * SHARE_FOR_CALLS}
                ),
                env=environment(folder, timeout_seconds),
                capture_output=True,
                text=True,
                errors="replace",
                timeout=deadline_seconds,
            )
        except subprocess.TimeoutExpired:
            raise Refusal(
                f"The pool at {address} had not answered after {deadline_seconds:g} seconds."
            ) from None
    if child.returncode:
        last_words = child.stderr.strip().rpartition("\n")[2]
        raise Refusal(f"The query of {address} ended with status {child.returncode}. {last_words}")
    reply = json.loads(child.stdout)
    if "error" in reply:
        raise Refusal(reply["error"])
    return reply
