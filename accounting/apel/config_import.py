"""Setting a site up from the configuration of the APEL client that it ran until now."""

from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

from django.db import models, transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from accounting.apel.domain.config import ApelConfig, ConfigFile, read_config
from accounting.apel.domain.group_map import GroupMap
from accounting.apel.foresight import SentMonths
from accounting.domain.attribution import HTCONDOR, Rule
from accounting.domain.periods import add_months
from accounting.domain.records import ServiceLevel
from accounting.models import Benchmark, LogSource, MappingRule, PublishingSettings
from accounting.sources.readers import READERS
from portal.core.consequences import Consequence
from portal.core.models import Site
from portal.core.services.sites import find_or_add_site
from portal.core.validation import validate

IMPORT_PERMISSIONS = [
    f"accounting.{action}_{model}"
    for action in ("add", "change")
    for model in ("publishingsettings", "benchmark", "mappingrule", "logsource")
]
FIRST_PRIORITY = 1000  # so that an operator's own rules come before the CE's
ONCE_SET = ", once it has a first month"


class Imported(NamedTuple):
    settings: PublishingSettings
    # What was set up, and what is left for the operator to do.
    done: list[str]
    notes: list[str]


def import_apel_config(
    client: ConfigFile,
    parser: ConfigFile,
    first_month: date | None,
    group_map: GroupMap | None = None,
) -> Imported:
    """Store all of it or nothing. Importing again keeps what an operator has changed since."""
    config = read_config(client, parser)
    sent = _watch(config)
    imported = _store(config, client, parser, first_month, group_map)
    return imported._replace(notes=[*sent.changed_so_far(), *imported.notes])


def foresee_import(
    client: ConfigFile, parser: ConfigFile, first_month: date | None, group_map: GroupMap | None
) -> list[Consequence]:
    """Say which sent months an import would change."""
    config = read_config(client, parser)
    return _watch(config).foresee(partial(_store, config, client, parser, first_month, group_map))


def _watch(config: ApelConfig) -> SentMonths:
    return SentMonths(Site.objects.filter(name__iexact=config.site))


@transaction.atomic
def _store(
    config: ApelConfig,
    client: ConfigFile,
    parser: ConfigFile,
    first_month: date | None,
    group_map: GroupMap | None,
) -> Imported:
    settings = PublishingSettings.of(find_or_add_site(config.site))
    work = _Import(settings, config)
    work.take_settings(first_month, client.name)
    for host, level in config.benchmarks.items():
        work.take_benchmark(host, level, f"{client.name}, the benchmark of {host}")
    if group_map:
        work.take_rules(group_map)
    if config.log_patterns:
        work.take_source(parser)
    settings.save()
    return Imported(settings, work.done, config.notes + work.notes)


class _Import:
    """Compares three values of each field: the files', the stored one, and the last import's."""

    def __init__(self, settings: PublishingSettings, config: ApelConfig) -> None:
        self._settings, self._site, self._config = settings, settings.site, config
        self._last: dict[str, dict[str, Any]] = settings.imported
        self.done: list[str] = []
        self.notes: list[str] = []

    def take_settings(self, first_month: date | None, place: str) -> None:
        settings, config = self._settings, self._config
        # APEL's client has sent part of the current month.
        if first_month or not (settings.first_month or self._last):
            settings.first_month = first_month or add_months(timezone.now().date(), 1)
        self._merge(
            settings,
            "the publishing settings",
            message_format=config.format.name,
            send_local_jobs=config.local_jobs,
            include_vos=config.include_vos,
            exclude_vos=config.exclude_vos,
            withhold_dns=config.withhold_dns,
        )
        validate(settings, place)
        start = f" from {settings.first_month:%Y-%m}" if settings.first_month else ONCE_SET
        self.done.append(f"{self._site} publishes {settings.message_format}{start}.")

    def take_benchmark(self, host: str, level: ServiceLevel, place: str) -> None:
        label, config = f"the benchmark of {host.lower()}", self._config
        stored = self._site.benchmarks.filter(
            submit_host__iexact=host, nodes="", queue="", valid_from=None
        ).first()
        if self._is_removed(stored, label):
            return
        benchmark = stored or Benchmark(site=self._site, submit_host=host)
        values: dict[str, Any] = {"type": level.type.value, "level": level.level}
        # A parser says how its own batch system's jobs scale, and nothing of any other's.
        if config.batch_system == HTCONDOR:
            values["scale_by_htcondor_factor"] = True
        elif config.batch_system == "lsf":
            values["scale_by_host_factor"] = config.scale_by_host_factor
        self._merge(benchmark, label, **values)
        validate(benchmark, place)
        benchmark.save()
        self.done.append(f"Jobs from {host} count as {benchmark}.")

    def take_rules(self, group_map: GroupMap) -> None:
        self.notes += group_map.notes
        taken = sum(
            self._take_rule(rule, priority, group_map.name)
            for priority, rule in enumerate(group_map.rules, FIRST_PRIORITY)
        )
        self.done.append(f"{group_map.name} gives {taken} mapping rule{pluralize(taken)}.")

    def _take_rule(self, rule: Rule, priority: int, place: str) -> bool:
        label = f"the rule for the {rule.field} {rule.pattern}"
        key = {"field": rule.field, "pattern": rule.pattern}
        stored = self._site.mapping_rules.filter(**key).first()
        if self._is_removed(stored, label):
            return False
        row = stored or MappingRule(site=self._site, **key)
        values: dict[str, Any] = {"fqan": rule.fqan}
        # A rule that an operator wrote keeps its place among the others.
        if not stored or "priority" in self._last.get(label, {}):
            values["priority"] = priority
        self._merge(row, label, **values)
        validate(row, f"{place}, {label}")
        row.save()
        return True

    def take_source(self, parser: ConfigFile) -> None:
        config = self._config
        # A parser on a CE's host reads CE logs only, and may name no batch system.
        name = f"APEL parser ({config.batch_system or 'CE'})"
        label = f'the log source "{name}"'
        stored = self._site.log_sources.filter(name=name).first()
        if self._is_removed(stored, label):
            return
        if config.batch_system and config.batch_system not in READERS:
            raise parser.fault("batch", "type", f"must be one of {', '.join(READERS)}.")
        source = stored or LogSource(site=self._site, name=name)
        if config.batch_system and not stored:
            source.format = config.batch_system
        taken = self._last.setdefault(label, {}).setdefault("paths", [])
        new = [path for path in config.log_patterns if path not in (*taken, *source.patterns)]
        taken += [path for path in config.log_patterns if path not in taken]
        source.paths = "\n".join(dict.fromkeys(source.patterns + new))
        validate(source, parser.name)
        source.save()
        if stored and new:
            self.done.append(f"Added {' and '.join(new)} to {label}.")
        self.done.append(f'The log source "{source}" reads {" and ".join(source.patterns)}.')

    def _is_removed(self, stored: models.Model | None, label: str) -> bool:
        if is_removed := stored is None and label in self._last:
            self.notes.append(
                f"Left out {label}: it was removed or replaced since the last import."
            )
        return is_removed

    def _merge(self, row: models.Model, label: str, **values: Any) -> None:
        """Set the values that an operator has not changed since the last import, or the default."""
        last = self._last.setdefault(label, {})
        for name, value in values.items():
            field: Any = row._meta.get_field(name)
            stored = getattr(row, name)
            untouched = field.to_python(last[name]) if name in last else field.get_default()
            last[name] = str(value)
            where = f'"{field.verbose_name}" of {label}'
            if row._state.adding or stored == value:
                setattr(row, name, value)
            elif stored == untouched:
                setattr(row, name, value)
                self.done.append(f"Changed {where} from {_shown(stored)} to {_shown(value)}.")
            else:
                self.notes.append(
                    f"Kept {_shown(stored)} as {where}, since it was set here. "
                    f"The import gives {_shown(value)}."
                )


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value.normalize():f}" if isinstance(value, Decimal) else str(value or "nothing")
