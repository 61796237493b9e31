from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from unfold.decorators import display
from unfold.paginator import InfinitePaginator

from accounting import search
from accounting.admin.cells import breakable, clock, list_link, moment, rating
from accounting.admin.job_filters import (
    CeMonthFilter,
    ClusterFilter,
    GpuFilter,
    InfrastructureFilter,
    MatchedFilter,
    MonthFilter,
    QueueFilter,
)
from accounting.admin.who_ran import WhoRanFilter
from accounting.apel.reconciliation import when_published
from accounting.domain.nodes import names_in_host_list
from accounting.models import Account, CeRecord, Identity, Job
from accounting.summaries.records import has_job
from portal.core.admin import ReadOnlyAdmin
from portal.core.admin.layout import column, fieldset
from portal.core.models import VIEW_PERSONAL_DATA


class UncountedAdmin(ReadOnlyAdmin):
    """For a table of millions: a page never counts it, and is sorted only as it is indexed."""

    paginator = InfinitePaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()
    list_select_related = ()
    search_fields = ["job_id"]


@admin.register(Job)
class JobAdmin(UncountedAdmin):
    personal_fields = ["user", "global_user_name", "fqan", "dn"]
    list_display = ["name", "ran", "where", "vo", "user", "cores", "wall", "site"]
    list_before_template = "accounting/who_ran.html"
    list_filter = [
        "site",
        MonthFilter,
        InfrastructureFilter,
        QueueFilter,
        ClusterFilter,
        GpuFilter,
        WhoRanFilter,
    ]
    search_help_text = "A whole job id, node, cluster or user name, or a part of a DN"
    ordering = ["-end_time"]
    fieldsets = [
        fieldset(
            None,
            ("name", "site"),
            ("cluster", "nodes"),
            ("queue", "user"),
            ("started", "ended"),
            "published",
        ),
        fieldset(
            "Whose it is",
            ("infrastructure", "submit_host"),
            "global_user_name",
            ("fqan", "vo"),
            "ce_records",
        ),
        fieldset(
            "What it used",
            ("wall", "cpu"),
            ("processors", "node_count", "gpus"),
            ("memory_real", "memory_virtual"),
            "benchmark",
        ),
    ]

    name = column(str, "job id", breakable)
    cores = column("processors", "cores")
    vo = column("record.vo", "VO")
    queue = column("record.queue", "queue")
    user = column("record.local_user_id", "user")
    fqan = column("record.fqan", "FQAN")
    submit_host = column("record.submit_host", "submit host")
    infrastructure = column("record.infrastructure", "infrastructure")
    global_user_name = column("record.global_user_name", "global user name")
    started = column("start_time", "started (UTC)", moment)
    ended = column("end_time", "ended (UTC)", moment)
    wall = column("wall_duration", "wall time", clock)
    cpu = column("cpu_duration", "CPU time", clock)
    benchmark = column("record.service_level", "benchmark", rating)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return search.with_records(super().get_queryset(request))

    def get_search_results(self, request: HttpRequest, jobs: Any, term: str) -> tuple[Any, bool]:
        personal = request.user.has_perm(VIEW_PERSONAL_DATA)
        return search.search_jobs(jobs, term, personal=personal) if term else jobs, False

    @display(description="started and ended (UTC)")
    def ran(self, job: Job) -> str:
        return format_html("{}<br>{}", moment(job.start_time), moment(job.end_time))

    @display(description="node")
    def where(self, job: Job) -> str:
        others = max(len(names_in_host_list(job.all_nodes)), job.node_count) - 1
        return f"{job.node} and {others:,} more" if job.node and others > 0 else job.node

    def nodes(self, job: Job) -> str:
        return job.all_nodes.replace(",", ", ") or self.where(job) or "Its log names none."

    @display(description="last published")
    def published(self, job: Job) -> str:
        return when_published(job.site, job.record)

    @display(description="CE records")
    def ce_records(self, job: Job) -> str:
        return list_link("With this job id", "cerecord", q=job.job_id)


@admin.register(CeRecord)
class CeRecordAdmin(UncountedAdmin):
    personal_fields = ["dn", "local_user"]
    list_display = ["job_id", "job", "logged", "ce", "fqan", "dn", "site"]
    list_filter = ["site", CeMonthFilter, MatchedFilter, ClusterFilter]
    search_help_text = "A whole job id, or a part of a DN"
    fields = [("job_id", "site"), "cluster", ("logged", "job"), "ce", "dn", ("fqan", "local_user")]

    logged = column("timestamp", "time (UTC)", moment)
    ce = column("identity.ce_id", "CE")
    dn = column("identity.dn", "DN")
    fqan = column("identity.fqan", "FQAN")
    local_user = column("identity.local_user", "local user")

    def get_queryset(self, request: HttpRequest) -> QuerySet[CeRecord]:
        records = super().get_queryset(request).annotate(matched=has_job())
        return records.prefetch_related("site", "identity")

    def get_search_results(self, request: HttpRequest, rows: Any, term: str) -> tuple[Any, bool]:
        personal = request.user.has_perm(VIEW_PERSONAL_DATA)
        return search.search_ce_records(rows, term, personal=personal) if term else rows, False

    def job(self, record: Any) -> str:
        return list_link("Matched", "job", q=record.job_id) if record.matched else "None yet"


@admin.register(Account)
class AccountAdmin(ReadOnlyAdmin):
    personal_fields = ["user", "uid", "charged_group"]
    list_display = ["id", "user", "queue", "charged_group", "host_factor", "source", "site"]
    list_filter = ["site", "source", "queue"]
    list_select_related = ["site", "source__site"]
    search_fields = ["queue", "user", "charged_group"]


@admin.register(Identity)
class IdentityAdmin(ReadOnlyAdmin):
    personal_fields = ["dn", "local_user"]
    list_display = ["id", "ce_id", "fqan", "dn", "local_user", "token_group", "site"]
    list_filter = ["site", "ce_id"]
    search_fields = ["ce_id", "fqan", "token_group", "dn"]
