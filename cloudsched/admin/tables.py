"""A page for each of the six views, and for the plan."""

from collections.abc import Sequence
from typing import Any, ClassVar, cast

from django.core.paginator import Paginator
from django.db.models import Min
from django.http import HttpRequest, StreamingHttpResponse

from cloudsched.domain.snapshot import VmState
from cloudsched.models import Cloud, Group, Poll
from cloudsched.scheduling import planning
from cloudsched.views import viewing
from cloudsched.views.domain.rows import PlanLine
from cloudsched.views.domain.views import VIEWS
from portal.core.admin import AdminPage
from portal.core.models import User, visible_to
from portal.core.tables import FORMATS, Row
from portal.core.text import storable

ROWS_PER_PAGE = 100
_LIMITS = {"flavor_slots", "cores_max", "cores_limit", "ram_max", "ram_limit", "VMs_max"}
_DOWNLOADS = {"csv": "text/csv; charset=utf-8", "json": "application/json"}


class TablePage(AdminPage):
    """Rows that can be searched, and downloaded."""

    permission_required = "cloudsched.view_cloud"
    template_name = "cloudsched/table.html"
    # Shown unless the user asks for all columns, as {column: heading}.
    main_columns: ClassVar[dict[str, str]]
    see_also = ""  # a question that a group's overview answers

    def __init_subclass__(cls) -> None:
        cls.route = f"{cls.name.replace('_', '-')}/"

    def summary(self) -> str:
        return VIEWS[self.name].summary

    @property
    def download(self) -> str | None:
        """The format of the file that the user asks for instead of the page, if any."""
        kind = self.request.GET.get("format")
        return kind if kind in _DOWNLOADS else None

    def columns(self) -> list[str]:
        return VIEWS[self.name].columns

    def rows(self, user: User) -> Sequence[Row]:
        return viewing.view_rows(self.name, user)

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        rows = self._filtered(self.rows(cast(User, request.user)))
        if kind := self.download:
            return StreamingHttpResponse(
                FORMATS[kind](self.columns(), rows),
                content_type=_DOWNLOADS[kind],
                headers={"Content-Disposition": f'attachment; filename="{self.name}.{kind}"'},
            )
        everything = {column: column for column in self.columns()}
        shown = everything if request.GET.get("columns") == "all" else self.main_columns
        page = Paginator(cast(list[Row], rows), ROWS_PER_PAGE).get_page(request.GET.get("page"))
        numeric = {c for c in shown if any(type(row[c]) in (int, float) for row in page)}
        context = self.get_context_data(
            tabs=[(f"admin:cloudsched_group_{tab.name}", tab) for tab in TABLE_PAGES],
            page=page,
            headings=[(heading, column in numeric) for column, heading in shown.items()],
            cells=[[(_cell(row, column), column in numeric) for column in shown] for row in page],
            has_more_columns=len(everything) > len(self.main_columns),
            **self._about_the_data(cast(User, request.user)),
        )
        return self.render_to_response(context)

    def _about_the_data(self, user: User) -> dict[str, Any]:
        groups = visible_to(user, Group.objects.all())
        if name := self.request.GET.get("group"):
            groups = groups.filter(name=storable(name))
        clouds = Cloud.objects.filter(group__in=groups, enabled=True)
        return {
            "groups": groups,
            "doubtful_polls": Poll.objects.doubtful().filter(group__in=groups),
            "oldest": clouds.aggregate(oldest=Min("polled_at"))["oldest"],
            "scheduled": groups.filter(is_scheduled=True) if self.name == "plan" else [],
        }

    def _filtered(self, rows: Sequence[Row]) -> Sequence[Row]:
        if group := self.request.GET.get("group"):
            rows = [row for row in rows if row.get("group_name", group) == group]
        for word in self.request.GET.get("q", "").lower().split()[:10]:
            rows = [row for row in rows if _mentions(row, word)]
        return rows


def _cell(row: Row, column: str) -> str:
    match value := row[column]:
        case None if column in _LIMITS:
            return "no limit"
        case None | []:
            return "\N{EN DASH}"
        case bool():
            return "yes" if value else "no"
        case int() if column != "queue_date":
            return f"{value:,}"
        case list():
            return ", ".join(value)
    return str(value)


def _mentions(row: Row, word: str) -> bool:
    return any(isinstance(value, str) and word in value.lower() for value in row.values())


class AvailableResourcesPage(TablePage):
    name = "available_resources"
    title = "Available flavors"
    see_also = "Why is a flavor missing?"
    main_columns = {
        "group_name": "Group",
        "flavor": "Cloud and flavor",
        "flavor_slots": "Can start",
        "flavor_cores": "Cores",
        "flavor_ram": "RAM (MB)",
        "flavor_disk": "Disk (GB)",
        "flavor_VMs": "VMs",
        "cores_used": "Cores used",
        "cores_foreign": "Foreign cores",
        "cores_max": "Core ceiling",
    }


class IdleJobsPage(TablePage):
    name = "groups_of_idle_jobs"
    title = "Waiting jobs"
    see_also = "Why is no VM starting?"
    main_columns = {
        "group_name": "Group",
        "idle": "Jobs",
        "job_priority": "Priority",
        "request_cpus": "Cores",
        "request_ram": "RAM (MB)",
        "request_disk": "Disk (GB)",
        "target_alias": "Target alias",
        "fits": "Fits a flavor",
        "flavors": "Could start on",
    }


class ShortfallPage(TablePage):
    name = "active_resource_shortfall"
    title = "Shortfall"
    main_columns = {
        "group_name": "Group",
        "target_alias": "Target alias",
        "request_cores": "Cores asked for",
        "active_cores": "Cores active",
        "shortfall_cores": "Cores short",
        "shortfall_ram": "RAM short (MB)",
        "shortfall_disk": "Disk short (GB)",
        "unfit_jobs": "Jobs that fit nothing",
    }


class IdleVmsPage(TablePage):
    name = "idle_vms"
    title = "Idle VMs"
    main_columns = {
        "group_name": "Group",
        "cloud_name": "Cloud",
        "vmid": "VM ID",
        "hostname": "Host name",
        "poller_status": "State",
        "age": "Age (s)",
        "allowed": "Allowed (s)",
        "reason": "Timeout",
    }


class MetadataPage(TablePage):
    name = "metadata_collation_json"
    title = "Metadata"
    main_columns = {"group_name": "Group", "cloud_name": "Cloud", "files": "Files"}

    def columns(self) -> list[str]:
        return super().columns() if self.download else list(self.main_columns)

    def rows(self, user: User) -> Sequence[Row]:
        """The view's one row for a download, and a row for each cloud for the page."""
        [row] = super().rows(user)
        if self.download:
            return [row]
        return [
            {
                "group_name": group,
                "cloud_name": cloud,
                "files": ["{name} ({source}, {mime_type})".format_map(file) for file in files],
            }
            for group, clouds in row["group_metadata"].items()
            for cloud, files in clouds.items()
        ]


class ContentionPage(TablePage):
    name = "resource_contention"
    title = "Contention"
    main_columns = {
        "authurl": "Endpoint",
        "VMs": "VMs",
        **{state.value: state.capitalize() for state in VmState},
    }


class PlanPage(TablePage):
    name = "plan"
    title = "Plan"
    see_also = "Why is no VM starting?"
    main_columns = {
        "action": "Action",
        "count": "VMs",
        "group_name": "Group",
        "flavor": "Cloud and flavor",
        "vmid": "VM ID",
        "reason": "Reason",
    }

    def summary(self) -> str:
        return "What the next cycle would do. The portal carries it out for scheduled groups only."

    def columns(self) -> list[str]:
        return list(PlanLine.__annotations__)

    def rows(self, user: User) -> Sequence[Row]:
        return planning.plan_lines(user)


TABLE_PAGES = TablePage.__subclasses__()
