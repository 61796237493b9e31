"""What is sent to APEL, and through which broker."""

from datetime import date, datetime
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import models
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.decorators import display
from unfold.widgets import UnfoldAdminTextareaWidget, UnfoldAdminTextInputWidget

from accounting.apel.config_import import IMPORT_PERMISSIONS, import_apel_config
from accounting.apel.domain.config import ConfigFile
from accounting.models import Broker, PublishingSettings, SubmitHostSettings
from accounting.models.publishing import PUBLISH_MONTH
from accounting.tasks.publishing import send
from portal.core.admin.base import PortalAdmin
from portal.core.admin.buttons import button, link
from portal.core.admin.pages import AdminFormPage, StyledForm
from portal.core.admin.tasks import run_url


class MonthField(forms.DateField):
    input_formats = ["%Y-%m", "%Y-%m-%d"]
    default_error_messages = {"invalid": "Write the month as YYYY-MM."}

    def __init__(self, **options: Any) -> None:
        super().__init__(
            **options | {"widget": UnfoldAdminTextInputWidget({"placeholder": "YYYY-MM"})}
        )

    def prepare_value(self, value: Any) -> Any:
        return f"{value:%Y-%m}" if isinstance(value, date) else value


class ImportForm(StyledForm):
    client = forms.FileField(label="client.cfg")
    parser = forms.FileField(label="parser.cfg")
    first_month = MonthField(
        required=False,
        help_text="The first month to publish: the one after the last that APEL's client sends. "
        "Empty means next month.",
    )


class ImportPage(AdminFormPage):
    name = "import"
    route = "import/"
    title = "Start from APEL's configuration"
    introduction = (
        "This sets up the site, its publishing settings, its benchmarks and a log source. "
        "The files are not kept, and neither is the database password in them."
    )
    submit_label = "Import"
    form_class = ImportForm
    permission_required = IMPORT_PERMISSIONS

    def submit(self, form: ImportForm) -> HttpResponse:
        client, parser, first_month = (form.cleaned_data[name] for name in form.fields)
        imported = import_apel_config(
            ConfigFile(client.name, client), ConfigFile(parser.name, parser), first_month
        )
        messages.success(self.request, " ".join(imported.done))
        for note in imported.notes:
            messages.warning(self.request, note)
        return redirect("admin:accounting_publishingsettings_change", imported.settings.pk)


@admin.register(PublishingSettings)
class PublishingSettingsAdmin(PortalAdmin):
    list_display = [
        "site",
        "enabled",
        "message_format",
        "first_month",
        "send_local_jobs",
        "withhold_dns",
    ]
    list_filter = ["enabled", "message_format"]
    list_select_related = ["site"]
    search_fields = ["site__name"]
    fieldsets = [
        (None, {"fields": ["site", "enabled", "first_month", "message_format", "withhold_dns"]}),
        (
            "Which jobs",
            {"fields": ["send_local_jobs", "grace_hours", "include_vos", "exclude_vos"]},
        ),
    ]
    formfield_overrides = {models.DateField: {"form_class": MonthField}}
    pages = [ImportPage]
    actions_list = ["to_import"]

    to_import = link(
        "Import from APEL",
        page="import",
        permission="accounting.add_publishingsettings",
        icon="upload",
    )


@admin.register(SubmitHostSettings)
class SubmitHostSettingsAdmin(PortalAdmin):
    list_display = ["submit_host", "site", "first_month", "held_back"]
    list_filter = ["site", "held_back"]
    list_select_related = ["site"]
    search_fields = ["submit_host", "site__name"]
    fields = ["site", "submit_host", "first_month", "held_back"]
    formfield_overrides = {models.DateField: {"form_class": MonthField}}


@admin.register(Broker)
class BrokerAdmin(PortalAdmin):
    list_display = ["host", "enabled", "project", "topic", "expires"]
    list_filter = ["enabled"]
    search_fields = ["host"]
    fieldsets = [
        (None, {"fields": ["host", "enabled", "certificate", "private_key"]}),
        (
            "Rarely changed",
            {"fields": ["token", ("project", "topic"), ("port", "login_port"), "ca_certificates"]},
        ),
    ]
    formfield_overrides = {models.TextField: {"widget": UnfoldAdminTextareaWidget({"rows": 4})}}
    actions_detail = actions_row = ["send_now"]

    @display(description="certificate expires")
    def expires(self, broker: Broker) -> datetime:
        return broker.certificate_expires_at

    @button(
        "Send now",
        question="Every message in the outbox is signed and sent to the enabled broker.",
        permission=PUBLISH_MONTH,
        icon="send",
    )
    def send_now(self, request: HttpRequest, broker: Broker) -> str:
        return run_url(send.request())
