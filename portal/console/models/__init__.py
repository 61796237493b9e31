from portal.console.models.findings import Finding
from portal.console.models.links import CloudLink, SourceLink
from portal.console.models.slow_checks import SlowCheck
