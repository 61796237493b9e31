"""One search over everything. Each model's own admin does the looking, with its own limits."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.apps import apps
from django.contrib.admin import AdminSite
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import capfirst

SEARCHED = [
    "core.Site",
    "crr.Resource",
    "crr.Share",
    "crr.AccessPoint",
    "accounting.Job",
    "accounting.Identity",
    "accounting.Account",
    "accounting.LogSource",
    "cloudsched.Group",
    "cloudsched.Cloud",
    "cloudsched.Flavor",
    "cloudsched.VM",
    "core.VO",
]
HITS_SHOWN = 5
MAX_LENGTH = 300


@dataclass(frozen=True)
class Hits:
    title: str
    links: list[tuple[str, str]]
    all_url: str | None  # set if there are more


def search(admin_site: AdminSite, request: HttpRequest, term: str) -> Iterator[Hits]:
    for model in map(apps.get_model, SEARCHED):
        admin = admin_site.get_model_admin(model)
        if not (admin.has_view_permission(request) and admin.get_search_fields(request)):
            continue
        found, has_duplicates = admin.get_search_results(request, admin.get_queryset(request), term)
        found = found.select_related()  # a row's name may be made from its owner's
        if rows := list((found.distinct() if has_duplicates else found)[: HITS_SHOWN + 1]):
            page = f"admin:{model._meta.app_label}_{model._meta.model_name}"
            yield Hits(
                capfirst(str(model._meta.verbose_name_plural)),
                [(str(row), reverse(f"{page}_change", args=[row.pk])) for row in rows[:HITS_SHOWN]],
                reverse(f"{page}_changelist", query={"q": term}) if rows[HITS_SHOWN:] else None,
            )
