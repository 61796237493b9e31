"""Turns an edit, whatever its route, into the work that it makes necessary."""

from typing import Any

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from accounting.models import Benchmark, LogSource, MappingRule, Month
from accounting.services import uploads
from accounting.tasks.ingest import read_logs, update_summaries


@receiver([post_save, post_delete], sender=Benchmark)
@receiver([post_save, post_delete], sender=MappingRule)
def summarise_again(instance: Benchmark | MappingRule, raw: bool = False, **_: Any) -> None:
    if not raw and Month.objects.filter(site=instance.site_id, frozen=False).exists():
        update_summaries.request(instance.site)


@receiver(post_save, sender=LogSource)
def read_at_once(instance: LogSource, raw: bool, **_: Any) -> None:
    if instance.enabled and instance.paths and not raw:
        read_logs.request(instance)


@receiver(post_delete, sender=LogSource)
def discard_uploads(instance: LogSource, **_: Any) -> None:
    uploads.discard(uploads.waiting(instance))
