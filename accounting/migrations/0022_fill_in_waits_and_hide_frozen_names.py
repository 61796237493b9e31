"""Have the stored jobs added up again for the new figures, and hide the names of frozen months."""

from typing import Any

from django.db import migrations
from django.db.models import Case, F, Value, When

from accounting.models.erasures import pseudonym_of

NAMES_AT_ONCE = 200


def note_logs_without_submit_times(apps: Any, schema_editor: Any) -> None:
    """Such a log gave every job its start as its submission, which no real source does."""
    accounts = apps.get_model("accounting", "Account").objects.order_by()
    doubtful = accounts.filter(batch_system__in=["slurm", "htcondor", "records"])
    jobs = apps.get_model("accounting", "Job").objects
    for site, source, system in doubtful.values_list("site", "source", "batch_system").distinct():
        alike = accounts.filter(site=site, source=source, batch_system=system)
        if not jobs.filter(account__in=alike).exclude(submit_time=F("start_time")).exists():
            alike.update(lacks_submit_times=True)


def ask_for_new_tallies(apps: Any, schema_editor: Any) -> None:
    """No month has these digests, and neither bears on what APEL gets."""
    months = apps.get_model("accounting", "Month").objects.filter(frozen=False)
    months.update(nodes_digest="upgraded", power_digest="upgraded")


def hide_frozen_names(apps: Any, schema_editor: Any) -> None:
    for month in apps.get_model("accounting", "Month").objects.filter(frozen=True):
        named = month.summaries.exclude(global_user_name="")
        names = sorted(set(named.values_list("global_user_name", flat=True)))
        for start in range(0, len(names), NAMES_AT_ONCE):
            some = names[start : start + NAMES_AT_ONCE]
            hidden = (When(global_user_name=name, then=Value(pseudonym_of(name))) for name in some)
            named.filter(global_user_name__in=some).update(global_user_name=Case(*hidden))
        if names:
            kept = apps.get_model("accounting", "FrozenNames").objects
            kept.create(month=month, by_pseudonym={pseudonym_of(name): name for name in names})


class Migration(migrations.Migration):
    dependencies = [("accounting", "0021_energy_nodes_and_erasures")]

    operations = [
        migrations.RunPython(note_logs_without_submit_times),
        migrations.RunPython(ask_for_new_tallies),
        migrations.RunPython(hide_frozen_names),
    ]
