"""Turns an edit, whatever its route, into the work that it makes necessary."""

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import post_delete, post_migrate, post_save, pre_delete, pre_save
from django.dispatch import receiver

from accounting.apel import sent_record
from accounting.apel.foresight import SentMonths
from accounting.apel.history import publish_lock
from accounting.apel.restoring import catch_up_and_pause, note_what_has_left
from accounting.apel.standing import Standing
from accounting.apel.unwanted import take_back_unwanted
from accounting.corrections.moving import is_settled, note_frozen_shares
from accounting.models import (
    Benchmark,
    LogSource,
    MappingRule,
    Month,
    PowerRating,
    PublishingSettings,
    SubmitHostSettings,
    Upload,
)
from accounting.models.corrections import Forgetting, Placement
from accounting.tasks.ingest import move_jobs, read_logs, update_summaries
from portal.core.backup.signals import restored, restoring
from portal.core.consequences import WATCHED
from portal.core.errors import Conflict
from portal.core.models import Site

for model in (Benchmark, MappingRule, PublishingSettings, SubmitHostSettings, Site):
    WATCHED[model] = SentMonths.of_rows


@receiver([post_save, post_delete], sender=Benchmark)
@receiver([post_save, post_delete], sender=MappingRule)
@receiver([post_save, post_delete], sender=PowerRating)
def summarise_again(
    instance: Benchmark | MappingRule | PowerRating, raw: bool = False, **_: Any
) -> None:
    if not raw and Month.objects.filter(site=instance.site_id, frozen=False).exists():
        update_summaries.request(instance.site)


@receiver(pre_save, sender=LogSource)
def remember_frozen_jobs(instance: LogSource, raw: bool, **_: Any) -> None:
    elsewhere = LogSource.objects.exclude(site=instance.site_id, time_zone=instance.time_zone)
    if not raw and (stored := elsewhere.filter(pk=instance.pk).first()):
        note_frozen_shares(stored)


@receiver(post_save, sender=LogSource)
def follow_cluster_and_zone(instance: LogSource, created: bool, raw: bool, **_: Any) -> None:
    if raw:
        return
    if created:
        Placement.objects.create(source=instance, cluster=instance.cluster)
    elif not is_settled(instance):
        move_jobs.request(instance)


@receiver(post_save, sender=LogSource)
def read_at_once(instance: LogSource, raw: bool, **_: Any) -> None:
    if instance.enabled and instance.paths and not raw:
        read_logs.request(instance)


@receiver(post_save, sender=LogSource)
def note_enabling(instance: LogSource, raw: bool, **_: Any) -> None:
    if instance.enabled and not raw:
        instance.forgettings.filter(keeps_source_off=True).update(keeps_source_off=False)


@receiver(post_delete, sender=Upload)
def discard_upload(instance: Upload, **_: Any) -> None:
    transaction.on_commit(partial(instance.path.unlink, missing_ok=True))


@receiver(restored)
def record_restored_uploads(**_: Any) -> None:
    """Migrate the uploads again, as a backup's files are put in place after its migrations."""
    import_module("accounting.migrations.0007_fill_in_state_columns").record_uploads(apps, None)


@receiver(restoring)
def follow_outbox(former_data_dir: Path | None, **_: Any) -> None:
    note_what_has_left(former_data_dir)


@receiver(restored)
def follow_sent_record(made_at: str, former_data_dir: Path | None, **_: Any) -> None:
    catch_up_and_pause(made_at, former_data_dir)


@receiver(post_migrate, sender=apps.get_app_config("accounting"))
def seed_sent_record(**_: Any) -> None:
    """Record an upgraded portal's ledgers. A restore must first read what is recorded already."""
    if connection.in_atomic_block:
        return
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        for site in Site.objects.all():
            with publish_lock(site):
                sent_record.keep_up(site)


@receiver(post_delete, sender=Site)
def discard_sent_record(instance: Site, **_: Any) -> None:
    transaction.on_commit(partial(sent_record.remove, instance.pk))


@receiver(post_save, sender=PublishingSettings)
@receiver([post_save, post_delete], sender=SubmitHostSettings)
def take_back_earlier_months(
    instance: PublishingSettings | SubmitHostSettings, raw: bool = False, **_: Any
) -> None:
    """Do so at once and not in a task, since SSM could come first."""
    if not raw:
        transaction.on_commit(lambda: take_back_unwanted(instance.site_id), robust=True)


@receiver(post_delete, sender=Forgetting)
def discard_copy(instance: Forgetting, **_: Any) -> None:
    transaction.on_commit(partial(instance.copy_path.unlink, missing_ok=True))


@receiver(pre_delete, sender=Site)
def keep_site_that_apel_counts(instance: Site, **_: Any) -> None:
    owed = (standing.owed_withdrawal for standing in Standing.of_all(instance.months.all()))
    if faults := list(filter(None, owed)):
        raise Conflict(*faults)
