from django.contrib import admin
from unfold.decorators import display

from accounting.admin.cells import benchmark, moment, unbroken
from accounting.models import Summary
from portal.core.admin.base import ReadOnlyAdmin


@admin.register(Summary)
class SummaryAdmin(ReadOnlyAdmin):
    personal_fields = ["global_user_name"]
    list_display = [
        "period",
        "vo",
        "vo_role",
        "submit_host",
        "processors",
        "jobs",
        "wall",
        "normalised_wall",
        "global_user_name",
        "site",
    ]
    list_filter = ["month__site", "month", "infrastructure", "vo", "benchmark_type"]
    list_select_related = ["month__site"]
    search_fields = ["vo", "vo_group", "submit_host", "global_user_name"]
    ordering = ["-month__month", "-wall_duration", "id"]
    fieldsets = [
        (
            None,
            {
                "fields": [
                    ("site", "period"),
                    ("infrastructure", "submit_host"),
                    "global_user_name",
                    ("vo", "vo_group"),
                    ("vo_role", "benchmark"),
                    ("processors", "node_count"),
                ]
            },
        ),
        (
            "Totals",
            {
                "fields": [
                    "number_of_jobs",
                    ("first_end", "last_end"),
                    ("wall_duration", "cpu_duration"),
                    "normalised_wall",
                ]
            },
        ),
    ]

    def site(self, summary: Summary) -> str:
        return unbroken(summary.month.site)

    @display(description="month", ordering="month__month")
    def period(self, summary: Summary) -> str:
        return unbroken(summary.month.label)

    @display(ordering="number_of_jobs")
    def jobs(self, summary: Summary) -> str:
        return f"{summary.number_of_jobs:,}"

    @display(description="wall hours", ordering="wall_duration")
    def wall(self, summary: Summary) -> str:
        return f"{summary.wall_duration / 3600:,.1f}"

    @display(description="normalised wall hours")
    def normalised_wall(self, summary: Summary) -> str | None:
        if not (level := summary.record.key.service_level):
            return None
        kind, power = level.normalised()
        return unbroken(f"{summary.wall_duration * power / 3600:,.1f} {kind}")

    @display(ordering="benchmark_level")
    def benchmark(self, summary: Summary) -> str:
        return benchmark(summary.record.key.service_level)

    @display(description="earliest end (UTC)")
    def first_end(self, summary: Summary) -> str:
        return moment(summary.earliest_end_time)

    @display(description="latest end (UTC)")
    def last_end(self, summary: Summary) -> str:
        return moment(summary.latest_end_time)
