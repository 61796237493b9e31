"""The usage report, and the daily sums that it is drawn from."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from unfold.widgets import UnfoldAdminTextInputWidget

from accounting.admin.cells import hours
from accounting.domain.periods import add_months, days_between
from accounting.models import DailyUsage
from accounting.reports.measures import Row, usage, usage_csv
from accounting.reports.usage import usage_report, usage_warnings
from portal.core.admin import AdminPage, ReadOnlyAdmin, StyledForm, link
from portal.core.admin.layout import column
from portal.core.charts import BAR_COLOURS, Chart
from portal.core.models import Site, visible_to

Rows = list[Row]

GROUPS = {
    "vo": "VO",
    "queue": "Queue",
    "submit_host": "Submit host",
    "infrastructure": "Grid or local",
    "cluster": "Cluster",
    "benchmark": "Benchmark",
    "site": "Site",
}
PERIODS = {"month": "Month", "day": "Day"}
# The table's last columns, each shown only if it has something.
SPARSE_COLUMNS = {
    "hepscore23_hours": "HEPscore23 hours",
    "hepspec_hours": "HS06 hours",
    "gpu_hours": "GPU-hours",
    "jobs_without_benchmark": "Jobs with no benchmark",
    "reported_jobs": "Reported jobs",
}
MAX_TABLE_ROWS = 2000
CHARTS = {
    "hepscore23_hours": ("Work in HEPscore23", "HEPscore23 hours"),
    "hepspec_hours": ("Work in HEPSPEC (HS06), with Si2k at 250 to 1", "HS06 hours"),
    "core_hours": ("Core-hours", "core-hours"),
    "gpu_hours": ("GPU-hours", "GPU-hours"),
    "jobs": ("Jobs", "jobs"),
}


def day_field(label: str) -> forms.DateField:
    widget = UnfoldAdminTextInputWidget({"type": "date"})
    return forms.DateField(label=label, required=False, widget=widget)


class ReportForm(StyledForm):
    site = forms.ModelChoiceField(Site.objects.all(), required=False, empty_label="All sites")
    group = forms.ChoiceField(label="Group by", choices=GROUPS)
    period = forms.ChoiceField(label="For each", choices=PERIODS)
    since = day_field("From")
    until = day_field("To")
    vo = forms.CharField(label="Only this VO", required=False, max_length=255)


class ReportPage(AdminPage):
    route = "report/"
    title = "Usage report"
    template_name = "accounting/usage_report.html"
    permission_required = "accounting.view_dailyusage"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        defaults = {
            "group": "vo",
            "period": "month",
            "since": add_months(timezone.now().date(), -11),
        }
        form = ReportForm(defaults | request.GET.dict())
        if not form.is_valid():
            return self.render_to_response(self.get_context_data(form=form))
        filters = dict(form.cleaned_data)
        site, group, period = filters.pop("site"), filters.pop("group"), filters.pop("period")
        chosen = [site] if site else visible_to(request.user, Site.objects.all())
        rows = usage_report(chosen, [period, group], **filters)
        if "csv" in request.GET:
            return usage_csv([period, group], rows)
        # Reported summaries have no days, and the totals must be those of the rows above them.
        report = usage if period == "day" else usage_report
        totals = [_named(row, group) for row in report(chosen, [group], **filters)]
        totals.sort(key=lambda row: row["core_hours"], reverse=True)
        overall = report(chosen, [], **filters)
        columns = [name for name in SPARSE_COLUMNS if overall and overall[0].get(name)]
        latest = sorted(rows, key=lambda row: (row[period], row["core_hours"]), reverse=True)
        context = self.get_context_data(
            form=form,
            warnings=usage_warnings(chosen, [period, group], **filters),
            group=GROUPS[group],
            period=PERIODS[period],
            headings=[SPARSE_COLUMNS[name] for name in columns],
            rows=[
                _with_cells(_named(row, group) | {"period": row[period]}, columns)
                for row in latest[:MAX_TABLE_ROWS]
            ],
            is_cut=len(rows) > MAX_TABLE_ROWS,
            totals=[_with_cells(row, columns) for row in totals],
            overall=[_with_cells(row, columns) for row in overall],
            charts=list(_charts(rows, totals, period, group)),
        )
        return self.render_to_response(context)


def _named(row: Row, group: str) -> Row:
    return row | {"name": row[group] or "(none)"}


def _with_cells(row: Row, columns: list[str]) -> Row:
    return row | {"cells": [row.get(name, 0) for name in columns]}


def _charts(rows: Rows, totals: Rows, period: str, group: str) -> Iterator[Chart]:
    """Draw each measure. The largest groups keep a colour each, and the rest share one."""
    if not rows:
        return
    largest = totals if len(totals) <= len(BAR_COLOURS) else totals[: len(BAR_COLOURS) - 1]
    names = {total[group].lower(): total["name"] for total in largest}
    labels = _periods(rows[0][period], rows[-1][period])
    for measure, (title, unit) in CHARTS.items():
        sums = defaultdict(Counter[str], {name: Counter() for name in names.values()})
        for row in rows:
            sums[names.get(row[group].lower(), "(others)")][row[period]] += row.get(measure, 0)
        if any(total.get(measure) for total in totals):
            bars = {name: [round(by[label], 1) for label in labels] for name, by in sums.items()}
            yield Chart(title, unit, labels, bars)
    efficiency = [round(100 * (total["cpu_efficiency"] or 0), 1) for total in largest]
    yield Chart(
        "CPU efficiency",
        "%",
        [total["name"] for total in largest],
        {"CPU time over core time": efficiency},
    )


def _periods(first: str, last: str) -> list[str]:
    """Every month or day from one to another, so that one with no jobs shows as a gap."""
    start, end = (date.fromisoformat(f"{label}-01"[:10]) for label in (first, last))
    days = days_between(start, end + timedelta(1))
    return list(dict.fromkeys(day.isoformat()[: len(first)] for day in days))


@admin.register(DailyUsage)
class DailyUsageAdmin(ReadOnlyAdmin):
    list_display = [
        "day",
        "vo",
        "queue",
        "submit_host",
        "jobs",
        "core_hours",
        "benchmark_type",
        "site",
    ]
    list_filter = ["site", "day", "infrastructure", "benchmark_type"]
    search_fields = ["vo", "queue", "submit_host"]
    ordering = ["-day", "vo", "id"]
    exclude = ["source_id"]
    pages = [ReportPage]
    actions_list = ["to_report"]

    to_report = link(ReportPage, icon="bar_chart")
    core_hours = column("core_seconds", "core-hours", hours, ordering="core_seconds")
