from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse

from cloudsched.admin.deleting import OwnerOfVms
from cloudsched.admin.forms import BootForm, CapForm, CloudForm, CloudsYamlForm
from cloudsched.admin.groups import DEFAULT_FIELDS
from cloudsched.admin.polls import PollButtons
from cloudsched.models import Cloud
from cloudsched.polling.clouds_yaml import import_cloud
from cloudsched.scheduling import orders
from cloudsched.scheduling.controls import change_clouds
from cloudsched.scheduling.foresight import Retirements
from cloudsched.scheduling.planning import why_cloud_waits
from cloudsched.scheduling.user_data import preview
from portal.core.admin import AdminFormPage, AdminPage, button, link
from portal.core.admin.layout import fieldset
from portal.core.errors import Refusal
from portal.core.text import counted

_QUOTAS = ("quota_cores", "quota_ram", "quota_instances")


def say_changed(request: HttpRequest, count: int, noun: str) -> None:
    if count:
        messages.success(request, f"Changed {counted(count, noun)}.")
    else:
        messages.info(request, f"No {noun} was changed: each is so already, or cannot be.")


class CloudsYamlPage(AdminFormPage):
    route = "clouds-yaml/"
    title = "Add a cloud from clouds.yaml"
    introduction = (
        "OpenStack's dashboard offers this file under API Access, and with each new application "
        "credential. Its secret is stored encrypted; the file itself is not kept."
    )
    submit_label = "Add the cloud"
    permission_required = "cloudsched.add_cloud"
    form_class = CloudsYamlForm

    def submit(self, form: CloudsYamlForm) -> HttpResponse:
        cloud, message = import_cloud(source=form.cleaned_data["file"].name, **form.cleaned_data)
        messages.success(self.request, message)
        return redirect("admin:cloudsched_cloud_change", cloud.pk)


class UserDataPage(AdminPage):
    route = "<int:pk>/user-data/"
    title = "What a new VM gets"
    permission_required = "cloudsched.view_metadatafile"
    template_name = "cloudsched/user_data.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        try:
            return super().get_context_data(files=preview(self.object))
        except Refusal as refusal:
            return super().get_context_data(fault=refusal)


@admin.register(Cloud)
class CloudAdmin(OwnerOfVms, PollButtons):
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
    search_fields = ["name", "group__name", "authurl", "project"]
    actions = ["enable", "disable", "cap"]
    fieldsets = [
        fieldset(None, ("group", "name"), "priority", ("enabled", "is_polled"), "polling", "boots"),
        fieldset(
            "Connection",
            ("cloud_type", "authurl"),
            ("region", "interface"),
            ("project", "project_id"),
            ("username", "password"),
            ("application_credential_id", "application_credential_secret"),
            ("user_id", "application_credential_name"),
            ("user_domain_name", "user_domain_id"),
            ("project_domain_name", "project_domain_id"),
            "cacertificate",
        ),
        fieldset(
            "Limits",
            ("cores_ctl", "ram_ctl"),
            "cores_softmax",
            *zip(_QUOTAS, ("override_cores", "override_ram", "override_instances"), strict=True),
        ),
        fieldset(
            "New VMs",
            *DEFAULT_FIELDS,
            ("vm_boot_volume", "spot_price"),
            description="An empty default is the group's. The text None switches that off.",
        ),
    ]
    readonly_fields = [*PollButtons.readonly_fields, "boots"]
    pages = [CloudsYamlPage, UserDataPage]
    actions_detail = [*PollButtons.actions_detail, "to_user_data", "boot", "resume"]
    actions_list = ["to_clouds_yaml"]

    to_clouds_yaml = link(CloudsYamlPage, "Add from clouds.yaml", icon="upload")
    to_user_data = link(UserDataPage, "User data", permission="view", icon="description")

    @button(
        "Boot",
        question="The next cycle boots these VMs, whether or not a job waits.",
        permission="cloudsched.add_vm",
        icon="rocket_launch",
        form=BootForm,
    )
    def boot(self, request: HttpRequest, cloud: Cloud, flavor: str, count: int) -> str:
        flavor = orders.boot(cloud, flavor, count)[0].flavor
        messages.success(request, f"The next cycle will boot {count} of {flavor} on {cloud}.")
        return reverse("admin:cloudsched_vmlife_changelist", query={"cloud__id__exact": cloud.pk})

    @button(
        "Resume",
        question="The cloud may boot at once, with every flavor and for every job.",
        permission="cloudsched.change_cloud",
        icon="play_arrow",
    )
    def resume(self, request: HttpRequest, cloud: Cloud) -> None:
        if orders.resume(cloud):
            messages.success(request, f"{cloud} is no longer held back by its failed boots.")
        else:
            messages.info(request, f"{cloud} was not paused, and nothing was held back there.")

    def boots(self, cloud: Cloud) -> str:
        if not (cloud.pk and cloud.group.is_scheduled):
            return "Off, since the portal does not boot this group's VMs."
        if not cloud.enabled:
            return "Off, since the cloud is disabled."
        failed = cloud.boot_error and f"On. The last boot failed: {cloud.boot_error}"
        return " ".join(why_cloud_waits(cloud)) or failed or "On."

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        exclusions = fieldset("Exclusions", ("excluded_flavors", "excluded_metadata"))
        return super().get_fieldsets(request, obj) + ([exclusions] if obj else [])

    def get_readonly_fields(self, request: HttpRequest, obj: Cloud | None = None) -> list[str]:
        fixed = ["group", *(_QUOTAS if obj.has_polled_quota else ())] if obj else []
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
            retired = Retirements().foresee(
                lambda: change_clouds(clouds.all(), **form.cleaned_data)
            )
            if question := self.ask_first(request, "Cap", ", ".join(map(str, clouds)), retired):
                return question
            say_changed(request, change_clouds(clouds, **form.cleaned_data), "cloud")
            return None
        context = {"title": "Cap clouds", "opts": self.opts, "form": form, "clouds": clouds}
        context |= self.admin_site.each_context(request) | {"selected": ACTION_CHECKBOX_NAME}
        return TemplateResponse(request, "cloudsched/cap.html", context)
