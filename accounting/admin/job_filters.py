"""Filters of the lists of jobs and CE records. None counts or sorts those tables."""

from datetime import date
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest

from accounting import search
from accounting.domain.records import Infrastructure
from accounting.models import Account, Job, LogSource, Month
from portal.core.models import visible_to


class MonthFilter(admin.SimpleListFilter):
    title = parameter_name = "month"
    time_column = "end_time"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        months = visible_to(request.user, Month.objects.filter(frozen=False)).order_by("-month")
        return [(f"{day:%Y-%m}",) * 2 for day in months.values_list("month", flat=True).distinct()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        try:
            month = date.fromisoformat(f"{self.value()}-01")
            return queryset.filter(search.in_month(self.time_column, month))
        except ValueError as error:
            raise IncorrectLookupParameters(error) from error


class CeMonthFilter(MonthFilter):
    time_column = "timestamp"


class QueueFilter(admin.SimpleListFilter):
    title = parameter_name = "queue"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        accounts = visible_to(request.user, Account.objects.exclude(queue="")).order_by("queue")
        return [(queue, queue) for queue in accounts.values_list("queue", flat=True).distinct()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Job]) -> QuerySet[Job]:
        queue = self.value()
        return queryset.filter(search.in_queue(queue)) if queue else queryset


class InfrastructureFilter(admin.SimpleListFilter):
    title = parameter_name = "infrastructure"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(kind.value, kind.value) for kind in Infrastructure]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Job]) -> QuerySet[Job]:
        is_local = self.value() == Infrastructure.LOCAL
        return queryset.filter(identity__isnull=is_local) if self.value() else queryset


class ClusterFilter(admin.SimpleListFilter):
    title = parameter_name = "cluster"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        sources = visible_to(request.user, LogSource.objects.exclude(cluster=""))
        return list(sources.order_by("cluster").values_list("cluster", "cluster").distinct())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(cluster=self.value()) if self.value() else queryset


class GpuFilter(admin.SimpleListFilter):
    title, parameter_name = "GPUs", "has_gpus"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Some"), ("no", "None")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Job]) -> QuerySet[Job]:
        return queryset.filter(search.has_gpus(self.value() == "yes")) if self.value() else queryset


class MatchedFilter(admin.SimpleListFilter):
    title = parameter_name = "matched"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "A job"), ("no", "No job")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(matched=self.value() == "yes") if self.value() else queryset
