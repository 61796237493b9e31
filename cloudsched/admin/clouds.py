from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.template.response import TemplateResponse

from cloudsched.admin.clouds_yaml import CloudsYamlPage
from cloudsched.admin.forms import CapForm, CloudForm
from cloudsched.admin.groups import DEFAULT_FIELDS
from cloudsched.admin.polls import PollButtons
from cloudsched.models import Cloud
from cloudsched.services.controls import change_clouds
from portal.core.admin.buttons import link

_QUOTAS = ("quota_cores", "quota_ram", "quota_instances")


def say_changed(request: HttpRequest, count: int, noun: str) -> None:
    messages.success(request, f"Changed {count:,} {noun}{pluralize(count)}.")


@admin.register(Cloud)
class CloudAdmin(PollButtons):
    form = CloudForm
    list_display = [
        "name",
        "group",
        "enabled",
        "priority",
        "cloud_type",
        "project",
        "cores_ctl",
        "quota_cores",
        "polled_at",
    ]
    list_filter = ["group", "enabled", "is_polled", "cloud_type"]
    list_select_related = ["group"]
    search_fields = ["name", "group__name", "authurl", "project"]
    actions = ["enable", "disable", "cap"]
    fieldsets = [
        (None, {"fields": [("group", "name"), "priority", ("enabled", "is_polled"), "polling"]}),
        (
            "Connection",
            {
                "fields": [
                    ("cloud_type", "authurl"),
                    "region",
                    ("project", "project_id"),
                    ("username", "password"),
                    ("application_credential_id", "application_credential_secret"),
                    ("user_domain_name", "user_domain_id"),
                    ("project_domain_name", "project_domain_id"),
                    "cacertificate",
                ]
            },
        ),
        (
            "Limits",
            {
                "fields": [
                    ("cores_ctl", "quota_cores"),
                    ("ram_ctl", "quota_ram"),
                    ("cores_softmax", "quota_instances"),
                ]
            },
        ),
        (
            "New VMs",
            {
                "description": "An empty default is the group's. The text None switches that off.",
                "fields": [*DEFAULT_FIELDS, ("vm_boot_volume", "spot_price")],
            },
        ),
    ]
    pages = [CloudsYamlPage]
    actions_list = ["to_clouds_yaml"]

    to_clouds_yaml = link(
        "Add from clouds.yaml", page="clouds_yaml", permission="add", icon="upload"
    )

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        exclusions = ("Exclusions", {"fields": [("excluded_flavors", "excluded_metadata")]})
        return super().get_fieldsets(request, obj) + ([exclusions] if obj else [])

    def get_readonly_fields(self, request: HttpRequest, obj: Cloud | None = None) -> list[str]:
        fixed = ["group", *(_QUOTAS if obj.is_polled else ())] if obj else []
        return [*super().get_readonly_fields(request, obj), *fixed]

    @admin.action(description="Enable the selected clouds", permissions=["change"])
    def enable(self, request: HttpRequest, clouds: QuerySet[Cloud]) -> None:
        say_changed(request, change_clouds(clouds, enabled=True), "cloud")

    @admin.action(description="Disable the selected clouds", permissions=["change"])
    def disable(self, request: HttpRequest, clouds: QuerySet[Cloud]) -> None:
        say_changed(request, change_clouds(clouds, enabled=False), "cloud")

    @admin.action(description="Cap the selected clouds…", permissions=["change"])
    def cap(self, request: HttpRequest, clouds: QuerySet[Cloud]) -> HttpResponse | None:
        form = CapForm(request.POST if "apply" in request.POST else None)
        if form.is_valid():
            say_changed(request, change_clouds(clouds, **form.cleaned_data), "cloud")
            return None
        context = {"title": "Cap clouds", "opts": self.opts, "form": form, "clouds": clouds}
        context |= self.admin_site.each_context(request) | {"selected": ACTION_CHECKBOX_NAME}
        return TemplateResponse(request, "cloudsched/cap.html", context)
