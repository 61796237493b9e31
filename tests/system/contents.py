"""All that a portal has stored, in a form that is the same on either kind of database."""

import json

# A backup leaves these out.
NOT_BACKED_UP = (
    "sessions.",
    "axes.",
    "core.Heartbeat",
    "console.SlowCheck",
    "accounting.StoredSheet",
)
SET_BY_A_RESTORE = "restored_at"
DUMP = f"""
import json
from django.apps import apps
from django.conf import settings
columns = lambda model: [f.attname for f in model._meta.fields if f.name != "{SET_BY_A_RESTORE}"]
tables = {{
    model._meta.label: list(model._base_manager.order_by("pk").values_list(*columns(model)))
    for model in apps.get_models(include_auto_created=True)
    if not model._meta.label.startswith({NOT_BACKED_UP})
}}
files = {{
    str(path.relative_to(settings.DATA_DIR)): path.read_bytes()
    for folder in ("apel/outgoing", "uploads", "forgotten")
    for path in (settings.DATA_DIR / folder).rglob("*")
    if path.is_file()
}}
plain = lambda value: repr(bytes(value) if isinstance(value, memoryview) else value)
print(json.dumps(tables | {{"files": files}}, default=plain))
"""


def contents(portal):
    """The rows of each table, by its model's label, and under "files" those that go with them."""
    return json.loads(portal.python(DUMP))
