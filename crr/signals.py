"""Turns every change, whatever its route, into a request to publish."""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete, post_save, pre_delete
from django.dispatch import receiver

from crr import tasks
from crr.models import AccessPoint, Publication, Resource, Share
from crr.models.base import EntryModel
from crr.services import public_files
from portal.core.backup.signals import restored
from portal.core.cascades import is_cascade
from portal.core.models import Site


@receiver(post_save, sender=Publication)
def request_publication(instance: Publication, raw: bool, **_: Any) -> None:
    if instance.unpublished_since and not raw:
        tasks.publish.request(instance.site)


@receiver(pre_delete, sender=Resource)
@receiver(pre_delete, sender=Share)
@receiver(pre_delete, sender=AccessPoint)
def note_deletion(sender: type[EntryModel], instance: EntryModel, origin: Any, **_: Any) -> None:
    if not is_cascade(sender, origin):
        instance.note_change()


@receiver(post_save, sender=Site)
def note_site_change(instance: Site, raw: bool, **_: Any) -> None:
    if not raw:
        with transaction.atomic():
            Publication.objects.lock(instance.pk).note_change()


@receiver(post_delete, sender=Site)
def withdraw_document(**_: Any) -> None:
    tasks.tidy.request()


@receiver(restored)
def withdraw_all_documents(**_: Any) -> None:
    """Remove the documents of the replaced data. Each is written anew when it is next asked for."""
    public_files.remove_all_but([])
    public_files.link_default(None)
