from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.html import format_html
from django.utils.text import Truncator
from unfold.decorators import display

from accounting.admin.cells import hours, moment, rating, unbroken
from accounting.domain.attribution import machine_of
from accounting.domain.periods import HOUR
from accounting.domain.records import BenchmarkType, ServiceLevel
from accounting.models import Summary
from portal.core.admin import ReadOnlyAdmin
from portal.core.admin.layout import column, fieldset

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
        "work",
        "site",
    ]
    list_filter = ["month__site", "month", "infrastructure", "vo", "benchmark_type"]
    list_select_related = ["month__site"]
    search_fields = ["vo", "vo_group", "submit_host", "global_user_name"]
    ordering = ["-month__month", "-wall_duration", "id"]
    fieldsets = [
        fieldset(
            None,
            ("site", "period"),
            ("infrastructure", "submit_host"),
            "global_user_name",
            ("vo", "vo_group"),
            ("vo_role", "benchmark"),
            ("processors", "node_count"),
        ),
        fieldset(
            "Totals",
            "number_of_jobs",
            ("first_end", "last_end"),
            ("wall_duration", "cpu_duration"),
            ("wall", "work"),
        ),
    ]

    site = column("month.site", "site", unbroken)
    period = column("month.label", "month", unbroken, ordering="month__month")
    cores = column("processors", "cores", ordering="processors")
    jobs = column("number_of_jobs", "jobs", intcomma, ordering="number_of_jobs")
    wall = column("wall_duration", "wall hours", hours, ordering="wall_duration")
    benchmark = column("record.key.service_level", "benchmark", rating, ordering="benchmark_level")
    first_end = column("earliest_end_time", "earliest end (UTC)", moment)
    last_end = column("latest_end_time", "latest end (UTC)", moment)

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

    @display(description="normalised hours")
    def work(self, summary: Summary) -> str | None:
        """Wall time x cores x level, as in every report. APEL's own field leaves out the cores."""
        if summary.benchmark_level is None:
            return None
        level = ServiceLevel(BenchmarkType(summary.benchmark_type), summary.benchmark_level)
        kind, power = level.normalised()
        return unbroken(f"{summary.wall_duration * summary.processors * power / HOUR:,.1f} {kind}")
