"""What is sent to APEL, and through which broker."""

from datetime import date

from django import forms
from django.contrib import admin, messages
from django.db import models
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from unfold.decorators import action
from unfold.widgets import UnfoldAdminTextareaWidget

from accounting.admin.change_over import ChangeOverPage, FirstMonthPage, change_over_url
from accounting.admin.retiring import RetirePage
from accounting.apel.config_import import IMPORT_PERMISSIONS, foresee_import, import_apel_config
from accounting.apel.domain.config import ConfigFile
from accounting.apel.domain.group_map import GroupMap, read_group_map
from accounting.models import Broker, PublishingSettings, SubmitHostSettings
from accounting.models.publishing import PUBLISH_MONTH
from accounting.tasks.publishing import send
from portal.core.admin import PortalAdmin, PreviewPage, StyledForm, button, link, run_url
from portal.core.admin.inputs import MonthField
from portal.core.admin.layout import column, fieldset
from portal.core.consequences import Consequence


class ImportForm(StyledForm):
    client = forms.FileField(label="client.cfg")
    parser = forms.FileField(label="parser.cfg")
    group_map = forms.FileField(
        label="apel_acct_group.map",
        required=False,
        allow_empty_file=True,
        help_text="If an HTCondor-CE has one in /etc/condor. It becomes mapping rules.",
    )
    first_month = MonthField(
        required=False,
        help_text="The first month to publish: the one after the last that APEL's client sends. "
        "Empty means next month.",
    )

    def arguments(self) -> tuple[ConfigFile, ConfigFile, date | None, GroupMap | None]:
        client, parser, group_map, first_month = (self.cleaned_data[name] for name in self.fields)
        return (
            ConfigFile(client.name, client.open()),
            ConfigFile(parser.name, parser.open()),
            first_month,
            read_group_map(group_map.name, group_map.open()) if group_map else None,
        )


class ImportPage(PreviewPage):
    route = "import/"
    title = "Start from APEL's configuration"
    introduction = (
        "This sets up the site, its publishing settings, its benchmarks and a log source. "
        "The files are not kept, and neither is the database password in them."
    )
    submit_label = confirm_label = "Import"
    preview_template = "accounting/apel_import.html"
    form_class = ImportForm
    permission_required = IMPORT_PERMISSIONS

    def plan(self, form: ImportForm) -> list[Consequence]:
        return foresee_import(*form.arguments())

    def needs_confirming(self, preview: list[Consequence]) -> bool:
        return bool(preview)

    def apply(self, form: ImportForm, preview: list[Consequence]) -> HttpResponse:
        imported = import_apel_config(*form.arguments())
        messages.success(self.request, " ".join(imported.done))
        for note in imported.notes:
            messages.warning(self.request, note)
        return redirect(change_over_url(imported.settings.site))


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
    search_fields = ["site__name"]
    fieldsets = [
        fieldset(None, "site", "enabled", "first_month", "close_after_days"),
        fieldset("In what shape", "message_format", "withhold_dns"),
        fieldset("Which jobs", "send_local_jobs", "grace_hours", "include_vos", "exclude_vos"),
    ]
    formfield_overrides = {models.DateField: {"form_class": MonthField}}
    pages = [ImportPage, ChangeOverPage, FirstMonthPage]
    actions_list = ["to_import"]

    to_import = link(ImportPage, "Import from APEL", permission="add", icon="upload")


@admin.register(SubmitHostSettings)
class SubmitHostSettingsAdmin(PortalAdmin):
    list_display = ["submit_host", "site", "first_month", "last_month", "held_back"]
    list_filter = ["site", "held_back"]
    search_fields = ["submit_host", "site__name"]
    fields = ["site", "submit_host", "first_month", "last_month", "held_back"]
    formfield_overrides = {models.DateField: {"form_class": MonthField}}
    pages = [RetirePage]
    actions_list = ["to_retire"]
    actions_row = actions_detail = ["retire_this"]

    to_retire = link(RetirePage, permission="change", icon="power_settings_new")

    @action(description="Retire this CE", permissions=["change"], icon="power_settings_new")
    def retire_this(self, request: HttpRequest, object_id: str) -> HttpResponse:
        if (host := self.get_object(request, object_id)) is None:
            raise Http404
        query = {"site": host.site_id, "ce": host.submit_host}
        return redirect(reverse("admin:accounting_submithostsettings_retire", query=query))


@admin.register(Broker)
class BrokerAdmin(PortalAdmin):
    list_display = ["host", "enabled", "project", "topic", "expires"]
    list_filter = ["enabled"]
    search_fields = ["host"]
    fieldsets = [
        fieldset(None, "host", "enabled", "certificate", "private_key"),
        fieldset(
            "Rarely changed",
            "token",
            ("project", "topic"),
            ("port", "login_port"),
            "ca_certificates",
        ),
    ]
    formfield_overrides = {models.TextField: {"widget": UnfoldAdminTextareaWidget({"rows": 4})}}
    actions_detail = actions_row = ["send_now"]

    expires = column("certificate_expires_at", "certificate expires")

    @button(
        "Send now",
        question="Every message in the outbox is signed and sent to the enabled broker.",
        permission=PUBLISH_MONTH,
        icon="send",
    )
    def send_now(self, request: HttpRequest, broker: Broker) -> str:
        return run_url(send.request())
