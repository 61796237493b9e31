"""A month's digest used to leave out a benchmark's later fields while they had their defaults.

A month that is up to date gets its new digest here, or it would seem to have changed.
"""

from datetime import date, timedelta
from hashlib import blake2b
from typing import Any

from django.db import migrations

DEFAULTS = {"scale_by_htcondor_factor": False, "nodes": "", "queue": ""}
FIELDS = ("submit_host", "valid_from", "valid_until", "type", "level", "scale_by_host_factor")


def digest(rules: list[Any], benchmarks: list[Any], left_out: dict[str, Any]) -> str:
    def shown(name: str, value: Any) -> str:
        return f"<BenchmarkType.{value.upper()}: {value!r}>" if name == "type" else repr(value)

    def listed(kind: str, rows: list[Any]) -> str:
        given = ([item for item in row.items() if item not in left_out.items()] for row in rows)
        calls = (", ".join(f"{name}={shown(name, value)}" for name, value in row) for row in given)
        return ", ".join(f"{kind}({call})" for call in calls)

    text = f"([{listed('Rule', rules)}], [{listed('BenchmarkPeriod', benchmarks)}])"
    return blake2b(text.encode(), digest_size=16).hexdigest()


def renew_digests(apps: Any, schema_editor: Any) -> None:
    months = apps.get_model("accounting", "Month").objects
    for site in apps.get_model("core", "Site").objects.all():
        rules = list(site.mapping_rules.values("field", "pattern", "fqan"))
        benchmarks = list(site.benchmarks.values(*FIELDS, *DEFAULTS))
        for month in months.filter(site=site):
            valid = [row for row in benchmarks if _is_valid_in(row, month.month)]
            if month.rules_digest == digest(rules, valid, DEFAULTS):
                months.filter(pk=month.pk).update(rules_digest=digest(rules, valid, {}))


def _is_valid_in(benchmark: dict[str, Any], start: date) -> bool:
    stop = (start + timedelta(31)).replace(day=1)
    return (benchmark["valid_from"] or start) < stop and (benchmark["valid_until"] or stop) >= start


class Migration(migrations.Migration):
    dependencies = [("accounting", "0008_basis_in_columns")]

    operations = [migrations.RunPython(renew_digests)]
