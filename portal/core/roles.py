"""The ready-made roles. `migrate` resets them, so a site's own mix belongs in a role of its own."""

from fnmatch import fnmatchcase

from auditlog.context import disable_auditlog
from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Permission

from portal.core.models import Role

_VIEWER = [
    "crr.view_*",
    "accounting.view_*",
    "cloudsched.view_*",
    "console.view_*",
    "federations.view_*",
    "core.view_site",
    "core.view_vo",
    "core.view_change",
    "core.view_schedule",
    "core.view_taskrun",
    "core.*_token",  # their own
]
_OPERATOR = [*_VIEWER, "core.run_task", "console.change_finding"]
_SITES = ["core.add_site", "core.change_site", "core.*_vo"]

# Patterns of permission names; one that starts with "!" takes its matches away again.
ROLES = {
    "viewer": _VIEWER,
    "CRR editor": [*_OPERATOR, *_SITES, "crr.*", "console.*_cloudlink"],
    "accountant": [
        *_OPERATOR,
        *_SITES,
        "accounting.*",
        "federations.*",
        "core.view_personal_data",
        "console.*_sourcelink",
    ],
    "log uploader": ["accounting.upload_log", "accounting.view_logsource", "core.view_taskrun"],
    "cloud operator": [*_OPERATOR, "cloudsched.*", "!cloudsched.launch_*", "console.*_cloudlink"],
    "scheduler": ["cloudsched.view_*", "cloudsched.launch_*", "cloudsched.*_vm"],
    "administrator": [
        "crr.*",
        "accounting.*",
        "cloudsched.*",
        "federations.*",
        "console.*",
        "core.*",
    ],
}


@disable_auditlog()
def update_roles(**_: object) -> None:
    for app in apps.get_app_configs():  # later apps have not had their own turn yet
        create_permissions(app, verbosity=0)
    rows = Permission.objects.values_list("pk", "content_type__app_label", "codename")
    names = {pk: f"{app_label}.{codename}" for pk, app_label, codename in rows}
    for title, patterns in ROLES.items():
        role, _created = Role.objects.get_or_create(name=title)
        role.permissions.set(pk for pk, name in names.items() if _grants(patterns, name))


def _grants(patterns: list[str], name: str) -> bool:
    matches = [pattern for pattern in patterns if fnmatchcase(name, pattern.lstrip("!"))]
    return bool(matches) and not matches[-1].startswith("!")
