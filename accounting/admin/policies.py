from django.contrib import admin
from unfold.decorators import display

from accounting.models import Benchmark, MappingRule, Retention
from portal.core.admin.base import PortalAdmin


@admin.register(Benchmark)
class BenchmarkAdmin(PortalAdmin):
    list_display = [
        "power",
        "applies_to",
        "scale_by_host_factor",
        "valid_from",
        "valid_until",
        "site",
    ]
    list_filter = ["site", "type"]
    list_select_related = ["site"]
    search_fields = ["submit_host", "site__name"]

    @display(description="one core", ordering="level")
    def power(self, benchmark: Benchmark) -> str:
        return str(benchmark) if benchmark.level else f"{benchmark}, the host factor"

    @display(ordering="submit_host")
    def applies_to(self, benchmark: Benchmark) -> str:
        return benchmark.submit_host or "The whole site"


@admin.register(MappingRule)
class MappingRuleAdmin(PortalAdmin):
    list_display = ["pattern", "field", "fqan", "priority", "site"]
    list_filter = ["site", "field"]
    list_select_related = ["site"]
    search_fields = ["pattern", "fqan"]
    fields = ["site", "field", "pattern", "fqan", "priority"]


@admin.register(Retention)
class RetentionAdmin(PortalAdmin):
    list_display = ["site", "months"]
    list_filter = ["site"]
    list_select_related = ["site"]
    search_fields = ["site__name"]
