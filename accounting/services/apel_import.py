"""Setting a site up from the configuration of the APEL client that it ran until now."""

from datetime import date
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from accounting.domain.apel.config import ApelConfig, ConfigFile, read_config
from accounting.domain.periods import add_months
from accounting.domain.readers import READERS
from accounting.models import Benchmark, LogSource, PublishingSettings
from portal.core.models import Site
from portal.core.services.sites import find_or_add_site
from portal.core.validation import validate


class Imported(NamedTuple):
    settings: PublishingSettings
    # What was set up, and what is left for the operator to do.
    done: list[str]
    notes: list[str]


@transaction.atomic
def import_apel_config(
    client: ConfigFile, parser: ConfigFile, first_month: date | None
) -> Imported:
    """Stores all of it or nothing. Importing again updates the same rows."""
    config = read_config(client, parser)
    site = find_or_add_site(config.site)
    settings = _store_settings(site, config, first_month, client.name)
    done = [f"{site} publishes {settings.message_format} from {settings.first_month:%Y-%m}."]
    for host, level in config.benchmarks.items():
        benchmark = site.benchmarks.filter(submit_host=host, valid_from=None).first()
        benchmark = benchmark or Benchmark(site=site, submit_host=host)
        benchmark.type, benchmark.level = level.type.value, level.level
        benchmark.scale_by_host_factor = config.scale_by_host_factor
        validate(benchmark, f"{client.name}, the benchmark of {host}")
        benchmark.save()
        done.append(f"Jobs from {host} count as {benchmark}.")
    if config.log_patterns:
        source = _store_source(site, config, parser)
        done.append(f'The log source "{source}" reads {" and ".join(source.patterns)}.')
    return Imported(settings, done, config.notes)


def _store_settings(
    site: Site, config: ApelConfig, first_month: date | None, place: str
) -> PublishingSettings:
    settings = PublishingSettings.of(site)
    # APEL's client has sent part of the current month.
    next_month = add_months(timezone.now().date(), 1)
    settings.first_month = first_month or settings.first_month or next_month
    settings.message_format = config.format.name
    settings.send_local_jobs = config.local_jobs
    settings.include_vos, settings.exclude_vos = config.include_vos, config.exclude_vos
    settings.withhold_dns = config.withhold_dns
    validate(settings, place)
    settings.save()
    return settings


def _store_source(site: Site, config: ApelConfig, parser: ConfigFile) -> LogSource:
    # A parser on a CE's host reads CE logs only, and may name no batch system.
    name = f"APEL parser ({config.batch_system or 'CE'})"
    source = site.log_sources.filter(name=name).first() or LogSource(site=site, name=name)
    source.format = config.batch_system or source.format
    if source.format not in READERS:
        raise parser.fault("batch", "type", f"must be one of {', '.join(READERS)}.")
    source.paths = "\n".join(dict.fromkeys(source.patterns + config.log_patterns))
    validate(source, parser.name)
    source.save()
    return source
