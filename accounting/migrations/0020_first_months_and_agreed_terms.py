"""A site that is publishing goes on as before: nothing is sent again, and nothing waits."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from django.db import migrations
from django.db.models import Min, Q

from accounting.domain.attribution import machine_of
from portal.core.backup.files import belonging_to_database

BENCHMARK_FIELDS = (
    *("submit_host", "valid_from", "valid_until", "type", "level"),
    *("scale_by_host_factor", "scale_by_htcondor_factor", "nodes", "queue"),
)
BEFORE_FIRST_MONTH, HELD_BACK = "before the first month to publish", "the submit host is held back"


def give_first_months(apps: Any, schema_editor: Any) -> None:
    """Give a site that has none the earliest month of which a message has left."""
    settings = apps.get_model("accounting", "PublishingSettings").objects
    publications = apps.get_model("accounting", "Publication").objects
    left = publications.filter(
        Q(left_at__isnull=False)
        | Q(messages__sent_at__isnull=False)
        | Q(messages__broker_id__gt="")
        | Q(pk__in=set(_taken_by_ssm(apps)))
    )
    for site_id, first in left.order_by().values_list("month__site").annotate(Min("month__month")):
        settings.get_or_create(site_id=site_id)
        settings.filter(site=site_id, first_month=None).update(first_month=first)


def _taken_by_ssm(apps: Any) -> Iterator[int]:
    """Give the publications of messages that have gone, which no run of the portal has noted."""
    if not apps.get_model("accounting", "Broker").objects.filter(enabled=True).exists():
        outbox = belonging_to_database() / "apel/outgoing"
        waiting = apps.get_model("accounting", "OutboxMessage").objects.filter(sent_at=None)
        names = waiting.values_list("publication", "name")
        yield from (pk for pk, name in names if not (outbox / name).exists())


def agree_present_terms(apps: Any, schema_editor: Any) -> None:
    """Take each published month's terms as they are, so that an earlier edit needs no approval."""
    months = apps.get_model("accounting", "Month").objects
    settings_model = apps.get_model("accounting", "PublishingSettings")
    for month in months.filter(publications__isnull=False).distinct():
        settings = settings_model.objects.filter(site=month.site).first() or settings_model()
        publications = month.publications.order_by("-pk")
        publications.update(**publications.aggregate(first_published_at=Min("published_at")))
        last = publications.first()
        last.figures, last.agreed_terms = _figures(month, last), _terms(month, settings)
        last.save(update_fields=["figures", "agreed_terms"])
        # Ids rise as versions do, so an earlier backup gets a lower one.
        months.filter(pk=month.pk).update(ledger_version=last.pk)


def _terms(month: Any, settings: Any) -> dict[str, Any]:
    site, start = month.site, month.month
    stop = (start + timedelta(31)).replace(day=1)
    benchmarks = site.benchmarks.exclude(valid_from__gte=stop).exclude(valid_until__lt=start)
    return {
        "site_name": site.name,
        "rules": list(site.mapping_rules.values("field", "pattern", "fqan")),
        "benchmarks": list(benchmarks.values(*BENCHMARK_FIELDS)),
        "policy": {
            "local_before": 0 if settings.send_local_jobs else None,
            "include_vos": _names(settings.include_vos),
            "exclude_vos": _names(settings.exclude_vos),
            "withhold_dns": settings.withhold_dns,
            "hosts": _hosts(month, settings),
        },
        "correction_count": 0,
    }


def _hosts(month: Any, settings: Any) -> dict[str, Any]:
    def omission(first_month: date | None, held_back: bool) -> str | None:
        if month.month < (first_month or settings.first_month or month.month):
            return BEFORE_FIRST_MONTH
        return HELD_BACK if held_back else None

    default = omission(None, False)
    hosts = month.site.submit_host_settings.all()
    own = {host.submit_host: omission(host.first_month, host.held_back) for host in hosts}
    return {"default": default, "exceptions": {ce: it for ce, it in own.items() if it != default}}


def _names(text: str) -> list[str]:
    return text.lower().replace(",", " ").replace(";", " ").split()


def _figures(month: Any, last: Any) -> list[list[Any]]:
    sums: defaultdict[tuple[str, str], list[float]] = defaultdict(lambda: [0, 0, 0.0])
    for row in last.ledger.get("summaries") or _summaries_of_job_records(month, last):
        level = row.get("ServiceLevel", 0) / (250 if row["ServiceLevelType"] == "Si2k" else 1)
        normalised = row.get("NormalisedWallDuration", row["WallDuration"] * level)
        total = sums[machine_of(row["SubmitHost"] or ""), (row["VO"] or "").lower()]
        total[0] += row["NumberOfJobs"]
        total[1] += row["WallDuration"] * row["Processors"]
        total[2] += normalised * row["Processors"]
    return [[*key, *total] for key, total in sorted(sums.items()) if total[0]]


def _summaries_of_job_records(month: Any, last: Any) -> Iterator[dict[str, Any]]:
    """Give the stored summaries of the CEs and VOs that went, as the ledger has no amounts."""
    sync = last.ledger.get("sync", [])
    ces = {machine_of(row["SubmitHost"] or "") for row in sync if row["NumberOfJobs"]}
    vos = {(total["VO"] or "").lower() for total in last.totals}
    for summary in month.summaries.exclude(benchmark_level=None).iterator():
        if machine_of(summary.submit_host) in ces and summary.vo.lower() in vos:
            yield {
                "SubmitHost": summary.submit_host,
                "VO": summary.vo,
                "ServiceLevelType": summary.benchmark_type,
                "ServiceLevel": float(summary.benchmark_level),
                "Processors": summary.processors,
                "WallDuration": summary.wall_duration,
                "NumberOfJobs": summary.number_of_jobs,
            }


class Migration(migrations.Migration):
    dependencies = [("accounting", "0019_approval_and_the_sent_record")]

    operations = [
        migrations.RunPython(give_first_months, migrations.RunPython.noop),
        migrations.RunPython(agree_present_terms, migrations.RunPython.noop),
    ]
