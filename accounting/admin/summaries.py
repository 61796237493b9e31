from django.contrib import admin
from django.utils.html import format_html
from django.utils.text import Truncator
from unfold.decorators import display

from accounting.admin.cells import benchmark, moment, unbroken
from accounting.domain.attribution import machine_of
from accounting.models import Summary
from portal.core.admin.base import ReadOnlyAdmin

NAME_WIDTH = 24


@admin.register(Summary)
class SummaryAdmin(ReadOnlyAdmin):
    personal_fields = ["global_user_name", "user"]
    list_display = [
        "period",
        "vo",
        "user",
        "ce",
        "cores",
        "jobs",
        "normalised_wall",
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
                    ("wall", "normalised_wall"),
                ]
            },
        ),
    ]

    def site(self, summary: Summary) -> str:
        return unbroken(summary.month.site)

    @display(description="month", ordering="month__month")
    def period(self, summary: Summary) -> str:
        return unbroken(summary.month.label)

    @display(ordering="global_user_name")
    def user(self, summary: Summary) -> str:
        """The end of a DN names the person, and its beginning is much the same for everyone."""
        name = summary.global_user_name
        short = Truncator(name.partition("CN=")[2] or name).chars(NAME_WIDTH)
        return format_html('<span title="{}">{}</span>', name, short)

    @display(description="CE", ordering="submit_host")
    def ce(self, summary: Summary) -> str:
        short = Truncator(machine_of(summary.submit_host)).chars(NAME_WIDTH)
        return format_html('<span title="{}">{}</span>', summary.submit_host, short)

    @display(ordering="processors")
    def cores(self, summary: Summary) -> int:
        return summary.processors

    @display(ordering="number_of_jobs")
    def jobs(self, summary: Summary) -> str:
        return f"{summary.number_of_jobs:,}"

    @display(description="wall hours", ordering="wall_duration")
    def wall(self, summary: Summary) -> str:
        return f"{summary.wall_duration / 3600:,.1f}"

    @display(description="normalised hours")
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
