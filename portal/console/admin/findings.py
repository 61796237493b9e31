from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from unfold.decorators import display

from portal.console.models import Finding
from portal.console.services.findings import refresh_findings
from portal.core.admin import DialogForm, PortalAdmin, button
from portal.core.admin.layout import anchor, column
from portal.core.models import Site

SEVERITY_COLOURS = {"serious": "danger", "warning": "warning", "notice": "info"}


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("open", "Needs attention"), ("silenced", "Silenced")]

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet[Finding]:
        if self.value() == "silenced":
            return queryset.exclude(silence_reason="")
        return queryset.needing_attention() if self.value() else queryset


class SiteFilter(admin.SimpleListFilter):
    """One site's findings, by its id, with the failed checks, which may hide more of them."""

    title = parameter_name = "site"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(chosen, "Of one site")] if (chosen := self.value()) else []

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet[Finding]:
        if not (chosen := self.value()):
            return queryset
        return queryset.filter(scope=Site(pk=chosen).get_scope()) | queryset.failed_checks()


class SilenceForm(DialogForm):
    reason = forms.CharField(max_length=500, help_text="For whoever reads it next.")


@admin.register(Finding)
class FindingAdmin(PortalAdmin):
    list_display = ["level", "what", "owner", "state", "fix"]
    list_display_links = ["what"]
    list_filter = [StateFilter, SiteFilter, "severity", "rule", "owner"]
    search_fields = ["subject", "message", "evidence"]
    readonly_fields = [
        "message",
        "level",
        "owner",
        "evidence",
        "way_out",
        "fix",
        "state",
        "first_seen_at",
        "emailed_at",
        "posted_at",
    ]
    fields = [*readonly_fields, "silence_reason"]
    actions_row = ["silence"]

    level = column("severity", "severity", label=SEVERITY_COLOURS)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Finding | None = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        if self.has_view_permission(request):
            refresh_findings()
        return super().changelist_view(request, extra_context)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.silence(obj.silence_reason)

    @display(description="finding")
    def what(self, finding: Finding) -> str:
        return format_html(
            '<span class="block">{}<span class="block font-normal text-subtle">{}</span></span>',
            finding.message,
            finding.evidence,
        )

    def state(self, finding: Finding) -> str:
        if not finding.is_open:
            return "Gone, and silenced"
        return f"Silenced: {finding.silence_reason}" if finding.is_silenced else "Open"

    def fix(self, finding: Finding) -> str:
        return anchor(finding.fix_url, finding.fix_label)

    @button(
        "Silence",
        question="It leaves the dashboard and the alerts, and stays in the list of findings.",
        permission="console.change_finding",
        icon="notifications_off",
        form=SilenceForm,
    )
    def silence(self, request: HttpRequest, finding: Finding, reason: str) -> None:
        finding.silence(reason)
        messages.success(request, f"Silenced: {finding}")
