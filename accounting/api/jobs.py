from datetime import date
from typing import Any

from django.core.validators import RegexValidator
from django.db.models import QuerySet
from django_filters import rest_framework as filters
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounting import search, who_ran
from accounting.api.warnings import WithWarnings, with_warnings
from accounting.domain.nodes import names_in_host_list
from accounting.domain.records import Infrastructure
from accounting.models import Account, CeRecord, Identity, Job
from accounting.models.summaries import INFRASTRUCTURES
from accounting.summaries.records import has_job
from accounting.time_field import SecondField
from portal.core.api.base import PortalSerializer, ReadOnlyViewSet
from portal.core.api.pagination import CursorPages
from portal.core.models import VIEW_PERSONAL_DATA, Site, visible_to

MONTH_PATTERN = r"^[12][0-9]{3}-(0[1-9]|1[0-2])$"


class MonthFilter(filters.CharFilter):
    """Of a column of epoch seconds."""

    def __init__(self, field_name: str) -> None:
        validators = [RegexValidator(MONTH_PATTERN, "Give a month as YYYY-MM.")]
        super().__init__(field_name, validators=validators, help_text="A UTC month: YYYY-MM.")

    def filter(self, rows: QuerySet[Any], month: str | None) -> QuerySet[Any]:
        if not month:
            return rows
        return rows.filter(search.in_month(self.field_name, date.fromisoformat(f"{month}-01")))


def from_record(name: str, **options: Any) -> serializers.CharField:
    return serializers.CharField(source=f"record.{name}", allow_blank=True, **options)


class JobSerializer(PortalSerializer[Job]):
    local_job_id = from_record("local_job_id")
    local_user_id = from_record("local_user_id", required=False)
    global_user_name = from_record("global_user_name", required=False)
    fqan = from_record("fqan", required=False)
    vo = from_record("vo")
    vo_group = from_record("vo_group")
    vo_role = from_record("vo_role")
    queue = from_record("queue")
    submit_host = from_record("submit_host")
    infrastructure = serializers.ChoiceField(INFRASTRUCTURES, source="record.infrastructure")
    benchmark_type = serializers.CharField(source="record.service_level.type", allow_null=True)
    benchmark_level = serializers.FloatField(source="record.service_level.level", allow_null=True)
    nodes = serializers.SerializerMethodField(
        help_text="All those that it is known to have run on."
    )

    class Meta:
        model = Job
        fields = [
            "id",
            "site",
            "cluster",
            "local_job_id",
            "local_user_id",
            "global_user_name",
            "fqan",
            "vo",
            "vo_group",
            "vo_role",
            "queue",
            "submit_host",
            "infrastructure",
            "benchmark_type",
            "benchmark_level",
            "submit_time",
            "start_time",
            "end_time",
            "wall_duration",
            "cpu_duration",
            "processors",
            "node_count",
            "node",
            "nodes",
            "gpus",
            "memory_real",
            "memory_virtual",
            "account",
            "identity",
        ]
        validators: list[object] = []

    def get_nodes(self, job: Job) -> list[str]:
        return names_in_host_list(job.all_nodes) or list(filter(None, [job.node]))


class SecondFilter(filters.CharFilter):
    field_class = SecondField


class JobFilters(filters.FilterSet):
    running_from = SecondFilter(
        method="filter_who_ran", read=who_ran.first_second, help_text=who_ran.A_TIME
    )
    running_until = SecondFilter(
        method="filter_who_ran", read=who_ran.last_second, help_text=who_ran.A_TIME
    )
    month = MonthFilter("end_time")
    ended_from = filters.NumberFilter("end_time", "gte", help_text="Epoch seconds.")
    ended_before = filters.NumberFilter("end_time", "lt", help_text="Epoch seconds.")
    queue = filters.CharFilter(method="filter_queue")
    infrastructure = filters.ChoiceFilter(choices=INFRASTRUCTURES, method="filter_infrastructure")
    search = filters.CharFilter(
        method="filter_search",
        help_text="A whole job id, node, cluster or user name, or a part of a DN.",
    )
    has_gpus = filters.BooleanFilter(method="filter_gpus")
    user = filters.CharFilter(method="filter_who_ran", help_text="A whole local user name.")
    dn = filters.CharFilter(method="filter_who_ran", help_text="Any part of a DN.")
    node = filters.CharFilter(
        method="filter_who_ran", help_text="Any of a job's nodes, with or without its domain."
    )
    vo = filters.CharFilter(method="filter_who_ran")

    class Meta:
        model = Job
        fields = ["site", "account", "identity", "cluster", "gpus"]

    def filter_who_ran(self, jobs: QuerySet[Job], name: str, value: Any) -> QuerySet[Job]:
        return who_ran.FILTERS[name](jobs, value)

    def filter_gpus(self, jobs: QuerySet[Job], name: str, wanted: bool) -> QuerySet[Job]:
        return jobs.filter(search.has_gpus(wanted))

    def filter_queue(self, jobs: QuerySet[Job], name: str, queue: str) -> QuerySet[Job]:
        return jobs.filter(search.in_queue(queue))

    def filter_infrastructure(self, jobs: QuerySet[Job], name: str, kind: str) -> QuerySet[Job]:
        return jobs.filter(identity__isnull=kind == Infrastructure.LOCAL)

    def filter_search(self, jobs: QuerySet[Job], name: str, term: str) -> QuerySet[Job]:
        return search.search_jobs(
            jobs, term, personal=self.request.user.has_perm(VIEW_PERSONAL_DATA)
        )


class JobPages(WithWarnings, CursorPages):
    ordering: Any = ("-end_time", "-id")  # as indexed, so that a page of one month sorts nothing
    offset_cutoff = 10**7  # counts jobs that end in one second, as a whole array may


class JobViewSet(ReadOnlyViewSet[Job]):
    """Jobs, the last to end first, with the CE record, mapping rules and benchmarks applied."""

    queryset = search.with_records(Job.objects.all())
    serializer_class = JobSerializer
    pagination_class = JobPages
    filterset_class = JobFilters
    personal_fields = ["local_user_id", "global_user_name", "fqan", "user", "dn"]

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        page = super().list(request, *args, **kwargs)
        form = JobFilters(request.query_params, request=request).form
        asked = form.cleaned_data if form.is_valid() else {}
        who_ran.check_period(asked)
        sites = visible_to(request.user, Site.objects.all())
        if asked.get("site"):
            sites = sites.filter(pk__in=request.query_params.getlist("site"))
        return with_warnings(page, who_ran.blind_spots(sites, asked))


class CeRecordSerializer(PortalSerializer[CeRecord]):
    ce_id = serializers.CharField(source="identity.ce_id")
    dn = serializers.CharField(source="identity.dn", allow_blank=True, required=False)
    fqan = serializers.CharField(source="identity.fqan", allow_blank=True)
    matched = serializers.BooleanField(help_text="Whether it made a job a grid job.")

    class Meta:
        model = CeRecord
        fields = [
            "id",
            "site",
            "cluster",
            "source",
            "job_id",
            "timestamp",
            "identity",
            "ce_id",
            "dn",
            "fqan",
            "matched",
        ]
        validators: list[object] = []


class CeRecordFilters(filters.FilterSet):
    month = MonthFilter("timestamp")
    matched = filters.BooleanFilter()
    search = filters.CharFilter(
        method="filter_search", help_text="A whole job id, or a part of a DN."
    )

    class Meta:
        model = CeRecord
        fields = ["site", "identity", "cluster"]

    def filter_search(self, rows: QuerySet[CeRecord], name: str, term: str) -> QuerySet[CeRecord]:
        personal = self.request.user.has_perm(VIEW_PERSONAL_DATA)
        return search.search_ce_records(rows, term, personal=personal)


class CeRecordViewSet(ReadOnlyViewSet[CeRecord]):
    queryset = CeRecord.objects.annotate(matched=has_job()).prefetch_related("identity")
    serializer_class = CeRecordSerializer
    pagination_class = CursorPages
    filterset_class = CeRecordFilters
    personal_fields = ["dn"]


class AccountSerializer(PortalSerializer[Account]):
    class Meta:
        model = Account
        fields = [
            "id",
            "site",
            "source",
            "batch_system",
            "is_virtual",
            "user",
            "uid",
            "queue",
            "charged_group",
            "host_factor",
            "time_zone",
            "missed_time_zone",
            "benchmark_type",
            "benchmark_level",
        ]


class AccountViewSet(ReadOnlyViewSet[Account]):
    serializer_class = AccountSerializer
    personal_fields = ["user", "uid", "charged_group"]
    filterset_fields = ["site", "source", "queue", "user"]
    search_fields = ["queue", "user", "charged_group"]


class IdentitySerializer(PortalSerializer[Identity]):
    class Meta:
        model = Identity
        fields = [
            "id",
            "site",
            "ce_id",
            "dn",
            "fqan",
            "local_user",
            "issuer",
            "token_group",
            "is_from_job",
        ]


class IdentityViewSet(ReadOnlyViewSet[Identity]):
    serializer_class = IdentitySerializer
    personal_fields = ["dn", "local_user"]
    filterset_fields = ["site", "ce_id", "dn"]
    search_fields = ["ce_id", "fqan", "token_group", "dn"]
