from typing import Any

from django.db import migrations
from django.db.models import Exists, F, OuterRef, Q


def note_time_zones(apps: Any, schema_editor: Any) -> None:
    """Slurm is the one batch system whose stored times were read in their source's zone."""
    accounts = apps.get_model("accounting", "Account").objects.filter(batch_system="slurm")
    for source in apps.get_model("accounting", "LogSource").objects.all():
        accounts.filter(source=source).update(time_zone=source.time_zone)


def name_benchmarks(apps: Any, schema_editor: Any) -> None:
    """Stored usage knows the type of its benchmark, but not the level."""
    apps.get_model("accounting", "DailyUsage").objects.update(benchmark=F("benchmark_type"))


def summarise_misread_sites(apps: Any, schema_editor: Any) -> None:
    """Their jobs had the VO "None", or missed the benchmark of the machine in a CE's URL.

    A month falls due only if its summaries then come out differently.
    """
    by_host = apps.get_model("accounting", "Benchmark").objects.exclude(submit_host="")
    misread = apps.get_model("accounting", "Identity").objects.filter(
        Q(fqan__startswith="/None/Role=NULL")
        | (Q(ce_id__contains="://") | Q(ce_id__contains=" ")) & Q(site__in=by_host.values("site"))
    )
    months = apps.get_model("accounting", "Month").objects
    months.filter(frozen=False, site__in=misread.values("site")).update(basis="")


def note_ce_records_sources(apps: Any, schema_editor: Any) -> None:
    """Where only one of a site's sources has read CE logs, the CE records are that one's."""
    records = apps.get_model("accounting", "CeRecord").objects.filter(source=None)
    files = apps.get_model("accounting", "LogFile").objects.filter(is_ce_log=True, read__gt=0)
    for site in apps.get_model("core", "Site").objects.all():
        sources = set(files.filter(source__site=site).values_list("source", flat=True))
        if len(sources) == 1:
            records.filter(site=site).update(source=sources.pop())


def note_namesakes(apps: Any, schema_editor: Any) -> None:
    sources = apps.get_model("accounting", "LogSource").objects
    others = sources.filter(name=OuterRef("name")).exclude(pk=OuterRef("pk"))
    sources.filter(Exists(others)).update(has_namesake=True)


class Migration(migrations.Migration):
    dependencies = [("accounting", "0002_corrections_sources_and_reports")]

    operations = [
        migrations.RunPython(note_time_zones, migrations.RunPython.noop),
        migrations.RunPython(name_benchmarks, migrations.RunPython.noop),
        migrations.RunPython(summarise_misread_sites, migrations.RunPython.noop),
        migrations.RunPython(note_ce_records_sources, migrations.RunPython.noop),
        migrations.RunPython(note_namesakes, migrations.RunPython.noop),
    ]
