"""What `accounting_ingest` sets up before it reads: the site, a source and the benchmark."""

from django.db import transaction

from accounting.domain.records import BENCHMARK_SPELLINGS, BenchmarkType
from accounting.models import Benchmark, LogSource
from portal.core.errors import Refusal
from portal.core.locks import exclusive
from portal.core.models import Site
from portal.core.services.sites import find_or_add_site, find_site
from portal.core.validation import validate

DEFAULT_FORMAT = "lsf"


def prepare_command_line_source(
    site_name: str | None,
    log_format: str | None,
    time_zone: str | None,
    benchmark: str | None,
    name: str | None,
    cluster: str | None,
) -> LogSource:
    """Give the source that keeps the command's positions and counts, with these settings saved.

    A new one is not on the schedule. What is None keeps its value.
    """
    with exclusive("accounting.setup"), transaction.atomic():
        site = find_or_add_site(site_name) if site_name else find_site(None)
        source = _source_as_asked(site, name, log_format, time_zone, cluster)
        if benchmark:
            _store_benchmark(site, benchmark)
        source.save(update_fields=["format", "time_zone", "cluster"] if source.pk else None)
    return source


def _source_as_asked(
    site: Site, name: str | None, log_format: str | None, time_zone: str | None, cluster: str | None
) -> LogSource:
    """Give the site's source of this name, or a new one, with these settings but not saved."""
    name = (name or "").strip() or f"accounting_ingest ({log_format or DEFAULT_FORMAT})"
    source = site.log_sources.filter(name=name).first()
    source = source or LogSource(site=site, name=name, enabled=False)
    source.format = log_format or source.format
    source.time_zone = time_zone or source.time_zone
    source.cluster = source.cluster if cluster is None else cluster
    validate(source, f'The source "{name}"')
    return source


def find_source(site: Site, name: str) -> LogSource:
    if source := site.log_sources.filter(name=name.strip()).first():
        return source
    names = ", ".join(f'"{source.name}"' for source in site.log_sources.all()) or "none"
    raise Refusal(f'{site} has no log source "{name}". It has {names}.')


def _store_benchmark(site: Site, text: str) -> None:
    """Set the site's benchmark for all jobs at all times, from TYPE[=LEVEL]."""
    name, has_level, level = (part.strip() for part in text.partition("="))
    if name.lower() not in BENCHMARK_SPELLINGS or (has_level and not level):
        raise Refusal(
            f"--benchmark {text}: give TYPE or TYPE=LEVEL, with one of {', '.join(BenchmarkType)}."
        )
    benchmark = site.benchmarks.filter(submit_host="", nodes="", queue="", valid_from=None).first()
    benchmark = benchmark or Benchmark(site=site)
    before = benchmark.type, benchmark.level
    benchmark.type, benchmark.level = BENCHMARK_SPELLINGS[name.lower()], level or None
    benchmark.scale_by_host_factor &= bool(level)
    validate(benchmark, f"--benchmark {text}")
    if (benchmark.type, benchmark.level) != before:
        benchmark.save()
