"""Every check, by its name. A finding stores the name of the check that found it."""

from collections.abc import Callable
from datetime import datetime

from portal.console.checks import Found
from portal.console.checks.agreement import check_agreement
from portal.console.checks.apel import check_apel
from portal.console.checks.attribution import check_attribution
from portal.console.checks.clouds import check_clouds
from portal.console.checks.corrections import check_corrections
from portal.console.checks.farms import check_farms
from portal.console.checks.figures import check_figures
from portal.console.checks.logs import check_logs
from portal.console.checks.pledges import check_collection, check_pledges
from portal.console.checks.warnings import check_warnings
from portal.console.domain.facts import Period

CHECKS: dict[str, Callable[[Period, datetime], Found]] = {
    "CRR": check_agreement,
    "inventories": check_farms,
    "logs": check_logs,
    "logged figures": check_figures,
    "corrections": check_corrections,
    "benchmarks": check_attribution,
    "usage": check_warnings,
    "APEL": check_apel,
    "clouds": check_clouds,
    "pledges": check_pledges,
    "collected sites": check_collection,
}
