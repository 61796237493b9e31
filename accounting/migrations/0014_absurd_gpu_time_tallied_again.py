"""A job with an absurd number of GPUs could leave a tally that no sum can hold.

Such a job now adds no GPU time, so its day is tallied again. The job itself stays as it is.
"""

from datetime import UTC, datetime
from typing import Any

from django.db import migrations

DAY = 86_400
MAX_GPU_SECONDS = 10**12


def mark_days(apps: Any, schema_editor: Any) -> None:
    months = apps.get_model("accounting", "Month").objects.filter(frozen=False)
    absurd = apps.get_model("accounting", "Tally").objects.filter(gpu_seconds__gt=MAX_GPU_SECONDS)
    for site_id, end in absurd.values_list("site_id", "latest_end"):
        first_day = datetime.fromtimestamp(end, UTC).date().replace(day=1)
        for month in months.filter(site_id=site_id, month=first_day):
            months.filter(pk=month.pk).update(stale_days=sorted({*month.stale_days, end // DAY}))


class Migration(migrations.Migration):
    dependencies = [("accounting", "0013_arc_ids_and_clock_offsets")]

    operations = [migrations.RunPython(mark_days, migrations.RunPython.noop)]
