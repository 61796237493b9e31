"""What `accounting_ingest` sets up before it reads: the site, a source and the benchmark."""

from django.db import transaction

from accounting.domain.records import BenchmarkType
from accounting.models import Benchmark, LogSource
from portal.core.errors import Refusal
from portal.core.locks import exclusive
from portal.core.models import Site
from portal.core.services.sites import find_or_add_site, find_site
from portal.core.validation import validate


def prepare_command_line_source(
    site_name: str | None, log_format: str, time_zone: str | None, benchmark: str | None
) -> LogSource:
    """The source that keeps the command's positions and counts. It is not on the schedule."""
    with exclusive("accounting.setup"), transaction.atomic():
        site = find_or_add_site(site_name) if site_name else find_site(None)
        if benchmark:
            _store_benchmark(site, benchmark)
        name = f"accounting_ingest ({log_format})"
        source = site.log_sources.filter(name=name).first()
        source = source or LogSource(site=site, name=name, enabled=False)
        source.format, source.time_zone = log_format, time_zone or source.time_zone
        validate(source, "--time-zone")
        source.save(update_fields=["format", "time_zone"] if source.pk else None)
    return source


def _store_benchmark(site: Site, text: str) -> None:
    """Set the site's benchmark that has no submit host and no start, from TYPE[=LEVEL]."""
    name, has_level, level = (part.strip() for part in text.partition("="))
    types = {kind.lower(): kind.value for kind in BenchmarkType}
    if name.lower() not in types or (has_level and not level):
        raise Refusal(
            f"--benchmark {text}: give TYPE or TYPE=LEVEL, with one of {', '.join(BenchmarkType)}."
        )
    benchmark = site.benchmarks.filter(submit_host="", valid_from=None).first()
    benchmark = benchmark or Benchmark(site=site)
    before = benchmark.type, benchmark.level
    benchmark.type, benchmark.level = types[name.lower()], level or None
    benchmark.scale_by_host_factor &= bool(level)
    validate(benchmark, f"--benchmark {text}")
    if (benchmark.type, benchmark.level) != before:
        benchmark.save()
