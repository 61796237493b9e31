import ast
import re
from typing import Any

from django.db import migrations, models

MODELS = ("publication", "heldmonth")
FIELDS: dict[str, Any] = {
    "basis_site_name": models.TextField(default="", editable=False),
    "basis_change_count": models.PositiveBigIntegerField(default=0, editable=False),
    "basis_policy": models.JSONField(default=dict, editable=False),
}
ALL_HOSTS = "(default=None, exceptions={})"


def columns_of(basis: str) -> dict[str, Any]:
    """Read "('SITE', 7, Policy(...))", which "Hosts(...)" may follow."""
    literal = re.sub(r"<(?:Kind|Hold)\.\w+: ('[^']*')>", r"\1", basis)
    opening, _, hosts = literal.partition(")Hosts")
    source = f"{opening if hosts else opening[:-1]}, Hosts{hosts or ALL_HOSTS})"
    parsed: Any = ast.parse(source, mode="eval")
    site_name, change_count, policy, its_hosts = parsed.body.elts
    return {
        "basis_site_name": site_name.value,
        "basis_change_count": change_count.value,
        "basis_policy": _arguments(policy) | {"hosts": _arguments(its_hosts)},
    }


def _arguments(call: ast.Call) -> dict[Any, Any]:
    return {k.arg: ast.literal_eval(k.value) for k in call.keywords if k.arg != "format"}


def split_bases(apps: Any, schema_editor: Any) -> None:
    for model in MODELS:
        rows = apps.get_model("accounting", model).objects
        for pk, basis in list(rows.values_list("pk", "basis")):
            rows.filter(pk=pk).update(**columns_of(basis))
    # Either way, all of the month is added up at the next run.
    months = apps.get_model("accounting", "Month").objects
    months.filter(rules_digest="unfinished").update(rules_digest="")
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()  # or it refuses to alter the updated tables


class Migration(migrations.Migration):
    dependencies = [("accounting", "0007_fill_in_state_columns")]

    operations = [
        migrations.RenameField("month", "revision", "change_count"),
        migrations.RenameField("month", "basis", "rules_digest"),
        migrations.RenameField("month", "node_basis", "nodes_digest"),
        *(migrations.AddField(model, name, FIELDS[name]) for model in MODELS for name in FIELDS),
        migrations.RunPython(split_bases),
        *(migrations.RemoveField(model, "basis") for model in MODELS),
    ]
