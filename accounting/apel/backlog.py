"""The months that publishing is behind with, found for many sites at once and with no job read."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from django.db.models import OuterRef, Subquery
from django.db.models.functions import TruncMonth
from django.utils import timezone

from accounting.apel.choices import SendingRules
from accounting.models import DailyUsage, Month, Publication
from portal.core.models import Site

# A month in progress changes all day, and goes with the daily run.
PATIENCE = timedelta(days=2)


def months_behind(sites: list[Site]) -> dict[int, list[str]]:
    """By site id: months that were never published, or have changed and have not gone lately."""
    rules, names = SendingRules(sites), {site.pk: site.name for site in sites}
    latest = Publication.objects.filter(month=OuterRef("pk"))
    rows = Month.objects.filter(site__in=sites, frozen=False).values_list(
        "site",
        "month",
        "revision",
        Subquery(latest.values("basis")[:1]),
        Subquery(latest.values("published_at")[:1]),
    )
    behind, unpublished = set(), set()
    for site_id, month, revision, basis, published_at in rows:
        if rules.leaves_out(site_id, month):
            continue
        if basis is None:
            unpublished.add((site_id, month))
            continue
        # A basis begins with the site's name and the month's revision.
        has_changed = not basis.startswith(f"({names[site_id]!r}, {revision},")
        if has_changed and timezone.now() - published_at > PATIENCE:
            behind.add((site_id, month))
    if unpublished:
        behind |= unpublished.intersection(_with_usage_to_send(unpublished, rules))
    labels = defaultdict(list)
    for site_id, month in sorted(behind):
        labels[site_id].append(f"{month:%Y-%m}")
    return labels


def _with_usage_to_send(
    months: set[tuple[int, date]], rules: SendingRules
) -> Iterator[tuple[int, date]]:
    usage = DailyUsage.objects.filter(
        site__in={site_id for site_id, _ in months},
        day__gte=min(month for _, month in months),
        day__lte=timezone.now().date() - PATIENCE,
    )
    kinds = ("submit_host", "vo", "infrastructure", "benchmark_type")
    for site_id, month, *kind in usage.values_list("site", TruncMonth("day"), *kinds).distinct():
        if not rules.hold(site_id, month, *kind):
            yield site_id, month
