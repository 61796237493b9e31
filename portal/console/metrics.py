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
from accounting.models import LogSource, Month
from cloudsched.models import VM, Cloud, Poll
from crr.services.publishing import freshness
from portal import version
from portal.console.faults import contained
from portal.console.models import Finding
from portal.core.background import Queue, broker, tasks
from portal.core.models import Heartbeat, Site, TaskRun, User, visible_to
from portal.core.services.health import queues_without_worker, still_failing


class MetricsView(APIView):
    permission = "core.view_taskrun"
    schema = None

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # scrapers take no JSON

    def get(self, request: Any) -> HttpResponse:
        text = generate_latest(Collector(request.user))
        return HttpResponse(text, content_type=CONTENT_TYPE_PLAIN_0_0_4)


def gauge(name: str, description: str, labels: list[str], values: Mapping[Any, Any]) -> Metric:
    """Make a gauge of values by their label or tuple of labels. None is 0: "never", for a time."""
    metric = GaugeMetricFamily(f"portal_{name}", description, labels=labels)
    for key, value in values.items():
        number = value.timestamp() if isinstance(value, datetime) else float(value or 0)
        metric.add_metric(key if isinstance(key, tuple) else [key], number)
    return metric


@dataclass(frozen=True)
class Collector:
    """Shows a user no more than the admin would."""

    user: User

    def collect(self) -> Iterator[Metric]:
        failed = {}
        for permission, metrics in {
            "crr.view_publication": self.crr,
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
        yield gauge("metrics_failed", "1 if a part's metrics could not be read.", ["part"], failed)
        yield from self.workers()
        yield gauge(
            "build_info", "The version that is running.", ["version"], {version.running(): 1}
        )

    def visible(self, model: type[Model]) -> QuerySet[Any]:
        return visible_to(self.user, model._default_manager.all())

    def crr(self) -> Iterator[Metric]:
        publications = freshness(self.visible(Site))
        yield gauge(
            "crr_published_timestamp_seconds",
            "When the document was last written.",
            ["site"],
            {each.site.name: each.published_at for each in publications},
        )
        yield gauge(
            "crr_stale",
            "1 if the document is too old, or lacks a change that has waited too long.",
            ["site"],
            {each.site.name: bool(each.problem) for each in publications},
        )

    def log_sources(self) -> Iterator[Metric]:
        enabled = self.visible(LogSource).filter(enabled=True).select_related("site")
        sources = {(source.site.name, source.name): source for source in enabled}
        yield gauge(
            "source_read_timestamp_seconds",
            "When an enabled log source was last read.",
            ["site", "source"],
            {key: source.last_read_at for key, source in sources.items()},
        )
        yield gauge(
            "source_job_timestamp_seconds",
            "When it last gave a new job.",
            ["site", "source"],
            {key: source.last_job_at for key, source in sources.items()},
        )

    def outbox(self) -> Iterator[Metric]:
        by_site = departures(Month.objects.all(), "month__site")
        statuses = [(site, by_site[site.pk]) for site in self.visible(Site)]
        yield gauge(
            "outbox_messages",
            "APEL messages that wait to be sent.",
            ["site"],
            {site.name: status.waiting for site, status in statuses},
        )
        yield gauge(
            "outbox_oldest_timestamp_seconds",
            "When the oldest of them was written; absent if none waits.",
            ["site"],
            {site.name: status.waiting_since for site, status in statuses if status.waiting},
        )
        yield gauge(
            "apel_sent_timestamp_seconds",
            "When a message last left the outbox.",
            ["site"],
            {site.name: status.last_sent_at for site, status in statuses},
        )

    def polls(self) -> Iterator[Metric]:
        active = visible_to(self.user, Poll.objects.active())
        polls = {(poll.group.name, poll.cloud.name if poll.cloud else ""): poll for poll in active}
        yield gauge(
            "poll_success_timestamp_seconds",
            "When a cloud, or with no cloud the group's HTCondor pool, was last polled well.",
            ["group", "cloud"],
            {key: poll.succeeded_at for key, poll in polls.items()},
        )
        yield gauge(
            "poll_failures",
            "Failed polls since then.",
            ["group", "cloud"],
            {key: poll.failures for key, poll in polls.items()},
        )

    def scheduling(self) -> Iterator[Metric]:
        scheduled = self.visible(Cloud).filter(group__is_scheduled=True).select_related("group")
        clouds = {(cloud.group.name, cloud.name): cloud for cloud in scheduled}
        yield gauge(
            "cloud_boot_failures",
            "Failed boots on a scheduled group's cloud since a VM last came up there.",
            ["group", "cloud"],
            {key: cloud.boot_failures for key, cloud in clouds.items()},
        )
        yield gauge(
            "cloud_paused",
            "1 if nothing is booted there, since its VMs never joined the pool.",
            ["group", "cloud"],
            {key: bool(cloud.paused_at) for key, cloud in clouds.items()},
        )
        vms = self.visible(VM).filter(life__isnull=False).order_by()
        states = vms.values_list("cloud__group__name", "cloud__name", "state")
        yield gauge(
            "cloud_vms",
            "The VMs that the portal has booted or adopted.",
            ["group", "cloud", "state"],
            Counter(states),
        )

    def findings(self) -> Iterator[Metric]:
        findings = visible_to(self.user, Finding.objects.needing_attention())
        yield gauge(
            "findings",
            "Open findings that are not silenced, by the site or cloud group that they are about.",
            ["owner", "severity", "rule"],
            Counter(findings.values_list("owner", "severity", "rule")),
        )

    def task_runs(self) -> Iterator[Metric]:
        now = timezone.now()
        runs = self.visible(TaskRun).filter(task__in=tasks())
        due = runs.filter(status=TaskRun.Status.WAITING, due_at__lte=now).order_by("-due_at")
        waiting = [(tasks()[name].queue, at) for name, at in due.values_list("task", "due_at")]
        yield gauge(
            "queue_depth",
            "Task runs that are due and have not started.",
            ["queue"],
            dict.fromkeys(Queue, 0) | Counter(queue for queue, _ in waiting),
        )
        yield gauge(
            "queue_wait_seconds",
            "How long the oldest of them has waited.",
            ["queue"],
            dict.fromkeys(Queue, 0) | {queue: (now - at).total_seconds() for queue, at in waiting},
        )
        yield gauge(
            "task_failures",
            "The sites, sources or clouds for which a task's last run failed.",
            ["task"],
            dict.fromkeys(tasks(), 0) | Counter(still_failing(runs).values_list("task", flat=True)),
        )

    def workers(self) -> Iterator[Metric]:
        silent = queues_without_worker()
        yield gauge("broker_up", "1 if the broker answers.", [], {(): broker.is_up()})
        yield gauge(
            "worker_up",
            "1 if a worker of the queue answers, or is at work.",
            ["queue"],
            {queue: queue not in silent for queue in Queue},
        )
        yield gauge(
            "worker_heartbeat_timestamp_seconds",
            "When a message from beat last reached a worker of the queue.",
            ["queue"],
            dict.fromkeys(Queue) | dict(Heartbeat.objects.values_list("queue", "seen_at")),
        )
