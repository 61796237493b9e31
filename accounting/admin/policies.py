from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.decorators import display
from unfold.widgets import UnfoldAdminSelectWidget

from accounting.admin.cells import figure
from accounting.admin.level_question import LevelQuestion
from accounting.models import Benchmark, EnergyFactors, MappingRule, PowerRating
from accounting.summaries.matches import RECENT_DAYS, recent_jobs
from portal.core.admin import PortalAdmin
from portal.core.admin.layout import column, fieldset

SPELT_FIELDS = ("nodes", "queue", "submit_host", "pattern")


class _MatchingAdmin(PortalAdmin):
    """Says how many jobs the row has applied to, since a misspelt name just matches none."""

    change_form_outer_before_template = "accounting/matches.html"

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any
    ) -> HttpResponse:
        if (row := options.get("obj")) and request.method == "GET":
            is_spelt = any(getattr(row, name, "") for name in SPELT_FIELDS)
            jobs = recent_jobs(row)
            context["matches"] = {"jobs": jobs, "days": RECENT_DAYS, "is_spelt": is_spelt}
        return super().render_change_form(request, context, *args, **options)


class NewBenchmarkForm(forms.ModelForm[Benchmark]):
    """A box that is ticked in advance could not leave the choice to the benchmark's nodes."""

    scale_by_htcondor_factor = forms.NullBooleanField(
        label="Scale by HTCondor's factor",
        required=False,
        help_text="The same, for HTCondor's jobs only, as APEL's own client does.",
        widget=UnfoldAdminSelectWidget(
            choices=[("", "Yes, unless it names nodes"), ("true", "Yes"), ("false", "No")]
        ),
    )


@admin.register(Benchmark)
class BenchmarkAdmin(_MatchingAdmin):
    list_display = ["power", "applies_to", "scaled", "valid_from", "valid_until", "site"]
    list_filter = ["site", "type"]
    search_fields = ["submit_host", "nodes", "queue", "site__name"]
    fieldsets = [
        fieldset(None, "site", ("type", "level")),
        fieldset("Which jobs", "nodes", "queue", "submit_host", ("valid_from", "valid_until")),
        fieldset("Host factors", "scale_by_host_factor", "scale_by_htcondor_factor"),
    ]

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **options: Any
    ) -> Any:
        if obj is None:
            options["form"] = NewBenchmarkForm
        return super().get_form(request, obj, change, **options)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        """For new hardware, leave the benchmark as it is and add a dated one."""
        obj.successor = None
        if change and {"type", "level"}.intersection(form.changed_data):
            question = LevelQuestion(request, obj)
            if not question.is_valid():
                return self.save_or_ask(request, obj, question)
            obj.successor = question.successor
        return super().save_model(request, obj.successor or obj, form, change)

    def name_when_asking(self, row: Benchmark) -> str:
        return f"{row} from {row.valid_from}" if row.valid_from else str(row)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        if not (new := obj.successor):
            return super().response_change(request, obj)
        obj.refresh_from_db()
        messages.success(
            request, f"{new} was added from {new.valid_from}. Earlier jobs keep {obj}."
        )
        return redirect(self.page_url("changelist"))

    @display(description="one core", ordering="level")
    def power(self, benchmark: Benchmark) -> str:
        return str(benchmark) if benchmark.level else f"{benchmark}, the host factor"

    @display(ordering="submit_host")
    def applies_to(self, benchmark: Benchmark) -> str:
        nodes, queue = benchmark.nodes, benchmark.queue
        parts = (nodes and f"nodes {nodes}", queue and f"queue {queue}", benchmark.submit_host)
        return ", ".join(filter(None, parts)) or "The whole site"

    @display(description="scaled by host factor")
    def scaled(self, benchmark: Benchmark) -> str:
        if benchmark.scale_by_host_factor:
            return "Yes"
        return "HTCondor's jobs" if benchmark.scale_by_htcondor_factor else "No"


@admin.register(MappingRule)
class MappingRuleAdmin(_MatchingAdmin):
    list_display = ["pattern", "field", "fqan", "priority", "site"]
    list_filter = ["site", "field"]
    search_fields = ["pattern", "fqan"]
    fields = ["site", "field", "pattern", "fqan", "priority"]


@admin.register(PowerRating)
class PowerRatingAdmin(_MatchingAdmin):
    list_display = ["applies_to", "core", "gpu", "valid_from", "valid_until", "site"]
    list_filter = ["site"]
    search_fields = ["nodes", "queue", "site__name"]
    fieldsets = [
        fieldset(None, "site", ("watts_per_core", "watts_per_gpu")),
        fieldset("Which jobs", "nodes", "queue", ("valid_from", "valid_until")),
    ]

    applies_to = column("period.node_kind", "applies to", ordering="nodes")
    core = column("watts_per_core", "watts per core", figure, ordering="watts_per_core")
    gpu = column("watts_per_gpu", "watts per GPU", figure, ordering="watts_per_gpu")


@admin.register(EnergyFactors)
class EnergyFactorsAdmin(PortalAdmin):
    list_display = ["site", "valid_from", "overhead", "carbon"]
    list_filter = ["site"]
    search_fields = ["site__name"]
    fields = ["site", "valid_from", "pue", "carbon_g_per_kwh"]

    overhead = column("pue", "PUE", figure, ordering="pue")
    carbon = column("carbon_g_per_kwh", "carbon (g per kWh)", figure, ordering="carbon_g_per_kwh")
