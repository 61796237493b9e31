"""Do the benchmarks count jobs as APEL's own client would?"""

from datetime import datetime

from accounting.summaries.matches import ignored_htcondor_factors
from portal.console.checks import Found
from portal.console.domain.facts import Period
from portal.console.domain.observations import Fix, Observation
from portal.console.domain.rules import Rule
from portal.core.text import counted


def check_attribution(period: Period, now: datetime) -> Found:
    for benchmark, jobs in ignored_htcondor_factors(period.first, period.end):
        seen = Observation(
            Rule.HTCONDOR_FACTOR_IGNORED,
            str(benchmark),
            f"The benchmark {benchmark} ignores HTCondor's scaling factor.",
            f"It applied to {counted(jobs, 'HTCondor job')} with a factor other than 1 in "
            f"{period.name}. APEL's own client would have multiplied by it.",
            "Tick \"Scale by HTCondor's factor\". Other batch systems' jobs stay as they are.",
            Fix("Open the benchmark", "accounting_benchmark_change", benchmark.pk),
            within=str(benchmark.pk),
        )
        yield benchmark.site, seen
