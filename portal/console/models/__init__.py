from portal.console.models.findings import Finding
from portal.console.models.links import CloudLink, SourceLink
from portal.console.models.pledges import Pledge

__all__ = ["CloudLink", "Finding", "Pledge", "SourceLink"]
