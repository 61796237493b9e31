"""The usage report, and the daily sums that it is drawn from."""

from operator import itemgetter
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from unfold.widgets import UnfoldAdminTextInputWidget

from accounting.admin.cells import hours
from accounting.admin.usage_charts import energy_charts, usage_charts
from accounting.admin.usage_tables import GROUPS, OF_ENERGY, PERIODS, columns_for, table_of
from accounting.domain.periods import add_months
from accounting.models import DailyUsage
from accounting.reports.measures import usage, usage_csv
from accounting.reports.usage import usage_report, usage_warnings
from portal.core.admin import AdminPage, ReadOnlyAdmin, StyledForm, link
from portal.core.admin.layout import column
from portal.core.models import Site, visible_to

MAX_TABLE_ROWS = 2000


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
        totals = report(chosen, [group], **filters)
        totals.sort(key=itemgetter("core_hours"), reverse=True)
        overall = report(chosen, [], **filters)
        columns = columns_for(overall)
        latest = sorted(rows, key=itemgetter(period, "core_hours"), reverse=True)
        has_energy = any(row["energy_kwh"] is not None for row in overall)
        kinds = report(chosen, ["node_kind"], **filters) if has_energy else []
        context = self.get_context_data(
            form=form,
            warnings=usage_warnings(chosen, [period, group], **filters),
            period=PERIODS[period],
            overall=overall and overall[0],
            totals=table_of([*totals, *overall], [group], columns),
            rows=table_of(latest[:MAX_TABLE_ROWS], [period, group], columns),
            is_cut=len(rows) > MAX_TABLE_ROWS,
            charts=list(usage_charts(rows, totals, period, group)),
            kinds=kinds
            and table_of([*kinds, *overall], ["node_kind"], columns_for(overall, OF_ENERGY)),
            energy_charts=list(energy_charts(rows, totals, kinds, period, group)),
        )
        return self.render_to_response(context)


@admin.register(DailyUsage)
class DailyUsageAdmin(ReadOnlyAdmin):
    list_display = [
        "day",
        "vo",
        "queue",
        "submit_host",
        "processors",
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
