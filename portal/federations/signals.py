from typing import Any

from django.db.models.signals import post_save, pre_delete, pre_save
from django.dispatch import receiver

from portal.core.cascades import is_cascade
from portal.core.errors import Refusal
from portal.federations.models import CollectedCrr, CollectedSite, CollectedUsage, Membership
from portal.federations.services.work import Member, has_counted
from portal.federations.tasks import collect_site


@receiver(pre_save, sender=CollectedSite)
def drop_data_of_another_name(instance: CollectedSite, raw: bool, **_: Any) -> None:
    renamed = CollectedSite.objects.filter(pk=instance.pk).exclude(name__iexact=instance.name)
    if not raw and renamed.exists():
        for part in (CollectedCrr, CollectedUsage):
            part.objects.filter(site=instance).delete()
        instance.refresh_from_db(fields=["crr", "usage"])


@receiver(post_save, sender=CollectedSite)
def collect_at_once(instance: CollectedSite, raw: bool, **_: Any) -> None:
    if raw:
        return
    if not instance.portal_url:
        CollectedUsage.objects.filter(site=instance).delete()
    collect_site.request(instance)


@receiver(pre_delete, sender=Membership)
@receiver(pre_delete, sender=CollectedSite)
def keep_past_work(sender: type[Member], instance: Member, origin: Any, **_: Any) -> None:
    if not (is_cascade(sender, origin) or instance.left) and has_counted(instance):
        raise Refusal(
            f"The past work of {instance.name} would leave every report of {instance.federation}. "
            "Give the month in which it left instead. After that, it can also be deleted."
        )
