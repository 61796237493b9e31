"""The dashboard's five cards: is each part of the portal doing its job?"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, get_args

from django.urls import reverse
from django.utils import timezone
from django.utils.timesince import timesince

from accounting.models import LogSource
from accounting.services.publishing_status import publishing_status
from cloudsched.models import Cloud, Poll
from crr.services.publishing import freshness
from portal.console.domain.observations import Severity, counted
from portal.console.models import Finding
from portal.core.background import broker
from portal.core.models import Site, TaskRun, User, visible_to
from portal.core.services.health import queues_without_worker, still_failing

State = Literal["problem", "waiting", "fine"]

LINES_ON_A_CARD = 3


@dataclass(frozen=True)
class Line:
    name: str
    text: str
    url: str
    state: State = "fine"


@dataclass(frozen=True)
class Card:
    title: str
    url: str
    lines: list[Line]  # worst first
    left_out: int

    @property
    def state(self) -> str:
        return self.lines[0].state if self.lines else "unused"


def status_cards(user: User) -> list[Card]:
    cards: list[tuple[str, str, Callable[[User], Iterable[Line]]]] = [
        ("CRR", "crr.view_resource", _crr),
        ("Logs", "accounting.view_logsource", _logs),
        ("APEL", "accounting.view_publication", _apel),
        ("Clouds", "cloudsched.view_cloud", _clouds),
        ("Workers", "core.view_taskrun", _workers),
    ]
    return [
        _card(title, _url(permission.replace(".view", "") + "_changelist"), lines(user))
        for title, permission, lines in cards
        if user.has_perm(permission)
    ]


def _card(title: str, url: str, lines: Iterable[Line]) -> Card:
    ranked = sorted(lines, key=lambda line: get_args(State).index(line.state))
    return Card(title, url, ranked[:LINES_ON_A_CARD], len(ranked[LINES_ON_A_CARD:]))


def _crr(user: User) -> Iterator[Line]:
    sites = visible_to(user, Site.objects.filter(resources__isnull=False).distinct())
    url = _url("crr_publication_changelist")
    for state in freshness(sites):
        text = f"Published {_ago(state.published_at)}" if state.published_at else "Being published"
        yield Line(
            state.site.name, state.problem or text, url, "problem" if state.problem else "fine"
        )


def _logs(user: User) -> Iterator[Line]:
    faulty = _findings(user, "source_silent", "source_unreadable")
    for source in visible_to(user, LogSource.objects.all()):
        if source.enabled or source.last_job_at:
            url = _url("accounting_logsource_change", source.pk)
            text = f"Last job {_ago(source.last_job_at)}" if source.last_job_at else "No job yet"
            is_faulty = any(finding.fix_url == url for finding in faulty)
            yield Line(
                source.name, source.last_error or text, url, "problem" if is_faulty else "fine"
            )


def _apel(user: User) -> Iterator[Line]:
    late = {row.scope: row for row in _findings(user, "outbox_waiting")}
    sites = visible_to(user, Site.objects.filter(months__isnull=False).distinct())
    for site, status in publishing_status(sites).items():
        text = f"Sent {_ago(status.last_sent_at)}" if status.last_sent_at else "Nothing sent yet"
        if status.waiting:
            text += f"; {counted(status.waiting, 'message')} in the outbox"
        if finding := late.get(site.get_scope()):
            yield Line(site.name, text, finding.fix_url, "problem")
        else:
            is_sent = status.last_sent_at and not status.waiting
            url = _url("accounting_month_changelist")
            yield Line(site.name, text, url, "fine" if is_sent else "waiting")


def _clouds(user: User) -> Iterator[Line]:
    failing = list(visible_to(user, Poll.objects.failing()))
    for poll in failing:
        url = _url(f"cloudsched_{poll.source._meta.model_name}_change", poll.source.pk)
        yield Line(str(poll), poll.error, url, "problem")
    clouds = Cloud.objects.filter(enabled=True).exclude(poll__in=failing).select_related("group")
    for cloud in visible_to(user, clouds):
        source = "Polled" if cloud.is_polled else "Imported"
        text = f"{source} {_ago(cloud.polled_at)}" if cloud.polled_at else "Not polled yet"
        yield Line(str(cloud), text, _url("cloudsched_cloud_change", cloud.pk))


def _workers(user: User) -> Iterator[Line]:
    waiting = _url("core_taskrun_changelist", status__exact=TaskRun.Status.WAITING.value)
    if not broker.is_up():
        yield Line("Queue", "The broker cannot be reached", waiting, "problem")
    if silent := queues_without_worker():
        text = f"None answers for {', '.join(silent)}. Is the serve command running?"
        yield Line("Workers", text, waiting, "problem")
    else:
        yield Line("Workers", "Alive on every queue", _url("core_schedule_changelist"))
    for run in still_failing(visible_to(user, TaskRun.objects.all())):
        yield Line(str(run), run.result, _url("core_taskrun_change", run.pk), "problem")


def _findings(user: User, *rules: str) -> list[Finding]:
    findings = Finding.objects.needing_attention().filter(rule__in=rules)
    return list(visible_to(user, findings.exclude(severity=Severity.NOTICE)))


def _ago(time: datetime) -> str:
    is_recent = (timezone.now() - time).total_seconds() < 60
    return "just now" if is_recent else f"{timesince(time, depth=1)} ago"


def _url(page: str, *args: int, **query: Any) -> str:
    return reverse(f"admin:{page}", args=args, query=query)
