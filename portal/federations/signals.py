from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from portal.federations.models import CollectedSite, CollectedUsage
from portal.federations.tasks import collect_site


@receiver(post_save, sender=CollectedSite)
def collect_at_once(instance: CollectedSite, raw: bool, **_: Any) -> None:
    if raw:
        return
    if not instance.portal_url:
        CollectedUsage.objects.filter(site=instance).delete()
    collect_site.request(instance)
