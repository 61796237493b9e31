from portal.console.models.findings import Finding
from portal.console.models.links import CloudLink, SourceLink
