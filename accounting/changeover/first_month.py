"""Giving a site its first month, with what follows from it."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from django.db.models import Max, Sum
from django.utils import timezone

from accounting.apel.choices import Choices
from accounting.apel.domain.policy import Omission
from accounting.apel.foresight import SentMonths
from accounting.changeover.facts import span
from accounting.domain.attribution import machine_of
from accounting.domain.periods import add_months
from accounting.models import PublishingSettings
from portal.core.models import Site
from portal.core.text import counted
from portal.core.validation import validate


class Plan(NamedTuple):
    heading: str
    warnings: list[str]
    sentences: list[str]


def offered_month(site: Site) -> date:
    """Give next month, since another program may have published part of this one."""
    last_reported = site.reported_summaries.aggregate(last=Max("month"))["last"]
    return add_months(max(timezone.now().date(), last_reported or date.min), 1)


def plan_first_month(site: Site, first_month: date) -> Plan:
    settings = _draft(site, first_month)
    first = first_month.replace(day=1)
    warnings = [*SentMonths([site]).warnings(copy(settings).save), *overlaps(settings)]
    sentences = [
        f"The portal publishes {first:%Y-%m} and every later month, and no earlier one.",
        "If another program publishes for this site, let it finish the month before, and then stop "
        "it. It must not send any job that ends from then on.",
    ]
    if first <= timezone.now().date():
        jobs = site.daily_usage.filter(day__gte=first).aggregate(jobs=Sum("jobs", default=0))[
            "jobs"
        ]
        warnings.append(
            f"{first:%Y-%m} has begun, so publishing starts with the next run, and the portal has "
            f"{counted(jobs, 'job')} from then on. APEL never deletes: it counts twice any that "
            "another program has published, unless you have imported that program's summaries."
        )
    if not settings.enabled:
        sentences.append("Publishing stays switched off until you tick Enabled in the settings.")
    return Plan(f"{site} from {first:%Y-%m}", warnings, sentences)


def set_first_month(site: Site, first_month: date) -> None:
    _draft(site, first_month).save()


def overlaps(settings: PublishingSettings) -> Iterator[str]:
    """Name the CEs that have reported summaries of months that these settings give the portal."""
    site, now = settings.site, timezone.now()
    choices = replace(Choices.of_sites([site.pk])[site.pk], settings=settings)
    hosts = {month: choices.policy(month, None, now).hosts for month in choices.reported_ces}
    submit_hosts = site.daily_usage.values_list("submit_host", flat=True).distinct()
    for ce in sorted(set(map(machine_of, submit_hosts))):
        if months := [month for month in hosts if hosts[month].omission(ce) is Omission.REPORTED]:
            yield (
                f"Another program has published {ce} {span(months)}, which would be the portal's. "
                "Stop that program, or start later. Such a month stays unsent, unless the portal "
                "has published it too."
            )


def _draft(site: Site, first_month: date) -> PublishingSettings:
    settings = PublishingSettings.of(site)
    settings.first_month = first_month
    validate(settings, str(site))
    return settings
