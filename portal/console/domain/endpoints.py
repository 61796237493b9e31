"""From the name that accounting has for a CE to the one that the CRR gives it."""

import re

# CEs are written "https://host:443/path", "host:9619/host-condor" or "host host:9619".
_HOST_AND_PORT = re.compile(
    r"\s*(?:(?:[a-z][a-z0-9+.-]*:)+//)?(\[[^\]]*\]|[^:/\s]*)(:\d+)?", re.IGNORECASE
)
_URL = re.compile(r"(?:https|gsiftp)://[^\s,;]+$")  # ARC puts its interface in front
_HTCONDOR_CE = re.compile(r"-condor$|:9619\b")


def host_and_port(submit_host: str) -> str:
    match = _HOST_AND_PORT.match(submit_host)
    return match[1].lower().rstrip(".") + (match[2] or "") if match else ""


def endpoint_and_flavour(submit_host: str) -> tuple[str, str]:
    """The flavour is empty if the name does not tell it."""
    if url := _URL.search(submit_host):
        return url[0], "ARC-CE" if re.search("arex|gsiftp|nordugrid", submit_host) else ""
    if _HTCONDOR_CE.search(submit_host):
        return f"condor://{host_and_port(submit_host)}", "HTCondor-CE"
    return host_and_port(submit_host), ""
