"""/metrics. Each scrape reads the database, so every web process gives the same figures."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Model, QuerySet
from django.http import HttpResponse
from django.utils import timezone
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from rest_framework.request import Request
from rest_framework.views import APIView

from accounting.apel.departures import departures
from accounting.domain.periods import add_months
from accounting.models import LogSource, Month
from accounting.reports.usage import usage_report
from cloudsched.models import VM, Cloud, Poll
from crr.models import Resource
from crr.services.publishing import freshness
from portal import version
from portal.console.faults import contained
from portal.console.models import Finding
from portal.core.background import Queue, broker, tasks
from portal.core.models import Heartbeat, Site, TaskRun, User, visible_to
from portal.core.services.health import queues_without_worker, still_failing
from portal.federations.models import Federation
from portal.federations.services.report import REPORT_PERMISSIONS, VIEW_FEDERATION, years_under_way

USAGE_MEASURES = (
    *("jobs", "core_hours", "cpu_hours", "cpu_efficiency"),
    *("energy_kwh", "co2_kg", "jobs_without_power"),
)
USAGE_LABELS, PLEDGE_LABELS = "site vo period", "kind owner vo"
# By name, each gauge's labels and its description. The names and labels are promised.
GAUGES = {
    "crr_published_timestamp_seconds": ("site", "When the document was last written."),
    "crr_stale": ("site", "1 if the document is too old, or a change has waited too long."),
    "source_read_timestamp_seconds": ("site source", "When an enabled log source was last read."),
    "source_job_timestamp_seconds": ("site source", "When it last gave a new job."),
    "outbox_messages": ("site", "APEL messages that wait to be sent."),
    "outbox_oldest_timestamp_seconds": ("site", "When the oldest was written; absent if none is."),
    "apel_sent_timestamp_seconds": ("site", "When a message last left the outbox."),
    "poll_success_timestamp_seconds": ("group cloud", "The last good poll of a cloud or a pool."),
    "poll_failures": ("group cloud", "Failed polls since then."),
    "cloud_boot_failures": ("group cloud", "Failed boots since a VM last came up on the cloud."),
    "cloud_paused": ("group cloud", "1 if nothing is booted, as its VMs never joined or worked."),
    "cloud_vms": ("group cloud state", "The VMs that the portal has booted or adopted."),
    "usage_jobs": (USAGE_LABELS, "Jobs that ended in this month, or in the last."),
    "usage_core_hours": (USAGE_LABELS, "Their wall time times their cores."),
    "usage_cpu_hours": (USAGE_LABELS, "Their CPU time."),
    "usage_cpu_efficiency": (USAGE_LABELS, "Their CPU time over their core time."),
    "usage_work_hours": (f"{USAGE_LABELS} benchmark", "Their core-hours times their benchmark."),
    "usage_energy_kwh": (USAGE_LABELS, "Their estimated energy; absent if it is not known."),
    "usage_co2_kg": (USAGE_LABELS, "Its carbon; absent if it is not known."),
    "usage_jobs_without_power": (USAGE_LABELS, "Those of which not all the energy is counted."),
    "pledge_power": (PLEDGE_LABELS, "What a pledge that is under way promises."),
    "pledge_fulfilment_ratio": (PLEDGE_LABELS, "The work delivered over that pledged so far."),
    "crr_logical_cpus": ("site resource", "The logical CPUs that the CRR declares."),
    "crr_capacity_hs06": ("site resource", "The capacity that it declares; absent if it has none."),
    "findings": ("owner severity rule", "Open findings that are not silenced."),
    "queue_depth": ("queue", "Task runs that are due and have not started."),
    "queue_wait_seconds": ("queue", "How long the oldest of them has waited."),
    "task_failures": ("task", "The sites, sources or clouds for which a task's last run failed."),
    "broker_up": ("", "1 if the broker answers."),
    "worker_up": ("queue", "1 if a worker of the queue answers, or is at work."),
    "worker_heartbeat_timestamp_seconds": ("queue", "When a message from beat last reached one."),
    "metrics_failed": ("part", "1 if a part's metrics could not be read."),
    "build_info": ("version", "The version that is running."),
}


class MetricsView(APIView):
    permission = "core.view_taskrun"
    schema = None

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # scrapers take no JSON

    def get(self, request: Any) -> HttpResponse:
        text = generate_latest(Collector(request.user))
        return HttpResponse(text, content_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass(frozen=True)
class Collector:
    """Shows a user no more than the admin would."""

    user: User

    def collect(self) -> Iterator[Metric]:
        failed = {}
        for permission, metrics in {
            "crr.view_publication": self.crr,
            "crr.view_resource": self.capacity,
            "accounting.view_dailyusage": self.usage,
            "federations.view_pledge": self.pledges,
            "accounting.view_logsource": self.log_sources,
            "accounting.view_outboxmessage": self.outbox,
            "cloudsched.view_poll": self.polls,
            "cloudsched.view_cloud": self.scheduling,
            "console.view_finding": self.findings,
            "core.view_taskrun": self.task_runs,
        }.items():
            if self.user.has_perm(permission):
                with contained(f"The {metrics.__name__} metrics") as attempt:
                    yield from metrics()
                failed[metrics.__name__] = bool(attempt.error)
        yield gauge("metrics_failed", failed)
        yield from self.workers()
        yield gauge("build_info", {version.running(): 1})

    def visible(self, model: type[Model]) -> QuerySet[Any]:
        return visible_to(self.user, model._default_manager.all())

    def crr(self) -> Iterator[Metric]:
        states = {state.site.name: state for state in freshness(self.visible(Site))}
        yield gauge("crr_published_timestamp_seconds", each(states, "published_at"))
        yield gauge("crr_stale", {site: bool(state.problem) for site, state in states.items()})

    def capacity(self) -> Iterator[Metric]:
        rows = visible_to(self.user, Resource.objects.published()).select_related("site")
        resources = {(resource.site.name, resource.name): resource for resource in rows}
        yield gauge("crr_logical_cpus", known(each(resources, "number_logical_cpus")))
        yield gauge("crr_capacity_hs06", known(each(resources, "capacity_hs06")))

    def usage(self) -> Iterator[Metric]:
        today = timezone.now().date()
        last_month = add_months(today, -1)
        periods = {f"{today:%Y-%m}": "this_month", f"{last_month:%Y-%m}": "last_month"}
        report = usage_report(self.visible(Site), ["site", "vo", "month"], since=last_month)
        rows = {
            (row["site"], row["vo"].lower(), periods[row["month"]]): row
            for row in report
            if row["month"] in periods
        }
        for measure in USAGE_MEASURES:
            yield gauge(f"usage_{measure}", known({key: row[measure] for key, row in rows.items()}))
        work = {
            (*key, benchmark): hours
            for key, row in rows.items()
            for benchmark in ("HEPscore23", "HEPSPEC")
            if (hours := row[f"{benchmark.lower()}_hours"])
        }
        yield gauge("usage_work_hours", work)

    def pledges(self) -> Iterator[Metric]:
        if not self.user.has_perms(REPORT_PERMISSIONS):
            return
        federations = list(self.visible(Federation)) if self.user.has_perm(VIEW_FEDERATION) else []
        years = {
            (owner._meta.model_name, owner.name, year.vo): year
            for owner, year, _ in years_under_way(self.visible(Site), federations, timezone.now())
        }
        yield gauge("pledge_power", each(years, "power"))
        percent = known({key: year.total.percent for key, year in years.items()})
        yield gauge("pledge_fulfilment_ratio", {key: x / 100 for key, x in percent.items()})

    def log_sources(self) -> Iterator[Metric]:
        enabled = self.visible(LogSource).filter(enabled=True).select_related("site")
        sources = {(source.site.name, source.name): source for source in enabled}
        yield gauge("source_read_timestamp_seconds", each(sources, "last_read_at"))
        yield gauge("source_job_timestamp_seconds", each(sources, "last_job_at"))

    def outbox(self) -> Iterator[Metric]:
        by_id = departures(Month.objects.all(), "month__site")
        sites = {site.name: by_id[site.pk] for site in self.visible(Site)}
        waiting = {site: outbox for site, outbox in sites.items() if outbox.waiting}
        yield gauge("outbox_messages", each(sites, "waiting"))
        yield gauge("outbox_oldest_timestamp_seconds", each(waiting, "waiting_since"))
        yield gauge("apel_sent_timestamp_seconds", each(sites, "last_sent_at"))

    def polls(self) -> Iterator[Metric]:
        active = visible_to(self.user, Poll.objects.active())
        polls = {(poll.group.name, poll.cloud.name if poll.cloud else ""): poll for poll in active}
        yield gauge("poll_success_timestamp_seconds", each(polls, "succeeded_at"))
        yield gauge("poll_failures", each(polls, "failures"))

    def scheduling(self) -> Iterator[Metric]:
        scheduled = self.visible(Cloud).filter(group__is_scheduled=True).select_related("group")
        clouds = {(cloud.group.name, cloud.name): cloud for cloud in scheduled}
        yield gauge("cloud_boot_failures", each(clouds, "boot_failures"))
        yield gauge("cloud_paused", {key: bool(cloud.paused_at) for key, cloud in clouds.items()})
        vms = self.visible(VM).filter(life__isnull=False).order_by()
        states = vms.values_list("cloud__group__name", "cloud__name", "state")
        yield gauge("cloud_vms", Counter(states))

    def findings(self) -> Iterator[Metric]:
        findings = visible_to(self.user, Finding.objects.needing_attention())
        yield gauge("findings", Counter(findings.values_list("owner", "severity", "rule")))

    def task_runs(self) -> Iterator[Metric]:
        now, idle = timezone.now(), dict.fromkeys(Queue, 0)
        runs = self.visible(TaskRun).filter(task__in=tasks())
        due = runs.filter(status=TaskRun.Status.WAITING, due_at__lte=now).order_by("-due_at")
        waiting = [(tasks()[name].queue, at) for name, at in due.values_list("task", "due_at")]
        yield gauge("queue_depth", idle | Counter(queue for queue, _ in waiting))
        waits = {queue: (now - at).total_seconds() for queue, at in waiting}
        yield gauge("queue_wait_seconds", idle | waits)
        failing = Counter(still_failing(runs).values_list("task", flat=True))
        yield gauge("task_failures", dict.fromkeys(tasks(), 0) | failing)

    def workers(self) -> Iterator[Metric]:
        silent, seen = queues_without_worker(), Heartbeat.objects.values_list("queue", "seen_at")
        yield gauge("broker_up", {(): broker.is_up()})
        yield gauge("worker_up", {queue: queue not in silent for queue in Queue})
        yield gauge("worker_heartbeat_timestamp_seconds", dict.fromkeys(Queue) | dict(seen))


def gauge(name: str, values: Mapping[Any, Any]) -> Metric:
    """Make a gauge of values by their label or tuple of labels. None is 0: "never", for a time."""
    labels, description = GAUGES[name]
    metric = GaugeMetricFamily(f"portal_{name}", description, labels=labels.split())
    for key, value in values.items():
        number = value.timestamp() if isinstance(value, datetime) else float(value or 0)
        metric.add_metric(key if isinstance(key, tuple) else [key], number)
    return metric


def each(objects: Mapping[Any, object], attribute: str) -> dict[Any, Any]:
    return {key: getattr(one, attribute) for key, one in objects.items()}


def known(values: Mapping[Any, Any]) -> dict[Any, Any]:
    return {key: value for key, value in values.items() if value is not None}
