"""One search over everything. Each model's own admin does the looking, with its own limits."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.apps import apps
from django.contrib.admin import AdminSite
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import capfirst

from portal.core.personal_data import withheld_names

# With what tells a row from others of its name.
SEARCHED = {
    "core.Site": ["description"],
    "federations.Federation": ["description"],
    "federations.CollectedSite": ["federation"],
    "crr.Resource": ["site"],
    "crr.Share": ["resource"],
    "crr.AccessPoint": ["resource"],
    "accounting.Job": ["site"],
    "accounting.Identity": ["dn", "ce_id"],
    "accounting.LogSource": ["site"],
    "cloudsched.Group": ["htcondor_fqdn"],
    "cloudsched.Cloud": ["authurl"],
    "cloudsched.Flavor": ["cloud"],
    "cloudsched.VM": ["cloud", "state"],
    "core.VO": ["description"],
}
HITS_SHOWN = 5


class Hit(NamedTuple):
    name: str
    url: str
    details: list[object]


@dataclass(frozen=True)
class Hits:
    title: str
    links: list[Hit]
    all_url: str | None  # set if there are more


def search(admin_site: AdminSite, request: HttpRequest, term: str) -> Iterator[Hits]:
    for label, details in SEARCHED.items():
        model = apps.get_model(label)
        admin: Any = admin_site.get_model_admin(model)
        if not (admin.has_view_permission(request) and admin.get_search_fields(request)):
            continue
        found, has_duplicates = admin.get_search_results(request, admin.get_queryset(request), term)
        found = found.select_related()  # a row's name may be made from its owner's
        if rows := list((found.distinct() if has_duplicates else found)[: HITS_SHOWN + 1]):
            page = f"admin:{model._meta.app_label}_{model._meta.model_name}"
            shown = [name for name in details if name not in withheld_names(request.user, admin)]
            links = [
                Hit(
                    str(row),
                    admin.url_of(row),
                    [value for name in shown if (value := getattr(row, name))],
                )
                for row in rows[:HITS_SHOWN]
            ]
            more = reverse(f"{page}_changelist", query={"q": term}) if rows[HITS_SHOWN:] else None
            yield Hits(capfirst(str(model._meta.verbose_name_plural)), links, more)
