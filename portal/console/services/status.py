"""The dashboard's five cards: is each part of the portal doing its job?"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, get_args

from django.urls import reverse
from django.utils import timezone
from django.utils.timesince import timesince

from accounting.apel.overview import overviews
from accounting.models import LogSource
from accounting.sources import health
from accounting.sources.retired import Retired
from cloudsched.models import Cloud, Poll
from cloudsched.models.polls import stale_before
from crr.services.publishing import freshness
from portal.console.domain.rules import Rule, Severity
from portal.console.faults import contained
from portal.console.models import Finding
from portal.core.background import broker
from portal.core.models import Site, TaskRun, User, visible_to
from portal.core.services.health import queues_without_worker, still_failing
from portal.core.text import counted

State = Literal["problem", "waiting", "fine"]

LINES_ON_A_CARD = 3
FAILED = "This could not be worked out. The portal's log says why."

# Any other state of a log source is a problem.
_SOURCE_STATES: dict[health.State, State] = {
    health.State.OK: "fine",
    health.State.READING: "waiting",
    health.State.NOT_READ: "waiting",
    health.State.NO_JOBS: "waiting",
    health.State.OFF: "waiting",
}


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
    with contained(f"The {title} card") as attempt:
        ranked = sorted(lines, key=lambda line: get_args(State).index(line.state))
    if attempt.error:
        ranked = [Line(title, FAILED, url, "problem")]
    return Card(title, url, ranked[:LINES_ON_A_CARD], len(ranked[LINES_ON_A_CARD:]))


def _crr(user: User) -> Iterator[Line]:
    sites = visible_to(user, Site.objects.filter(resources__isnull=False).distinct())
    url = _url("crr_publication_changelist")
    for state in freshness(sites):
        if state.problem:
            yield Line(state.site.name, state.problem, url, "problem")
        elif state.unpublished_since or not state.published_at:
            yield Line(state.site.name, "Being published", url, "waiting")
        else:
            yield Line(state.site.name, f"Published {_ago(state.published_at)}", url)


def _logs(user: User) -> Iterator[Line]:
    yield from _failure_of("logs")
    rules = Rule.SOURCE_SILENT, Rule.SOURCE_UNREADABLE
    faulty = {row.fix_url: row.evidence for row in _findings(user, *rules)}
    sources = list(health.with_facts(visible_to(user, LogSource.objects.select_related("site"))))
    retired = Retired(sources, timezone.now().date())
    for source in sources:
        if (badge := health.state_of(source, timezone.now(), retired)) is health.State.RETIRED:
            continue
        url = _url("accounting_logsource_change", source.pk)
        heard_at, what = health.last_heard(source), "job" if source.last_job_at else "CE record"
        text = f"Last {what} {_ago(heard_at)}" if heard_at else "No job yet"
        state: State = "problem" if url in faulty else _SOURCE_STATES.get(badge, "problem")
        if badge is health.State.OFF:  # a command or an upload may still feed it
            if not source.last_job_at:
                continue
            if url in faulty:  # what it stored a moment ago may be old jobs
                text = faulty[url]
            elif timezone.now() - source.last_job_at <= health.SILENT_AFTER:
                state = "fine"
        elif badge is not health.State.OK:
            text = source.last_error or f"{text} ({badge})"
        yield Line(str(source), text, url, state)


def _apel(user: User) -> Iterator[Line]:
    yield from _failure_of("APEL")
    rules = (Rule.PUBLISHING_PAUSED, Rule.MONTH_HELD, Rule.OUTBOX_WAITING, Rule.JOBS_OVERWRITTEN)
    faulty = {row.scope: row for row in reversed(_findings(user, *rules))}
    for site, status in overviews(visible_to(user, Site.objects.all())).items():
        outbox = status.outbox
        text = f"Sent {_ago(outbox.last_sent_at)}" if outbox.last_sent_at else "Nothing sent yet"
        if outbox.waiting:
            text += f"; {counted(outbox.waiting, 'message')} in the outbox"
        finding = faulty.get(site.get_scope())
        url = finding.fix_url if finding else _url("accounting_month_changelist")
        if status.problem:
            yield Line(site.name, status.problem, url, "problem")
        elif finding:
            yield Line(site.name, text if outbox.waiting else finding.message, url, "problem")
        elif status.standings:
            text = f"{text}. {status.remark}" if status.remark else text
            yield Line(site.name, text, url, "fine" if status.is_sent else "waiting")


def _clouds(user: User) -> Iterator[Line]:
    doubtful = list(visible_to(user, Poll.objects.doubtful()))
    for poll in doubtful:
        url = _url(f"cloudsched_{poll.source._meta.model_name}_change", poll.source.pk)
        yield Line(str(poll), poll.error or "Its last poll is too old to plan on", url, "problem")
    rules = Rule.SCHEDULING_PAUSED, Rule.CLOUD_UNCAPPED, Rule.VMS_GET_NO_JOB, Rule.SCHEDD_UNREADABLE
    for finding in _findings(user, *rules, Rule.VMS_NOT_LEAVING):
        yield Line(finding.subject, finding.message, finding.fix_url, "problem")
    partly_read = {p.cloud_id for p in visible_to(user, Poll.objects.active()) if p.set_aside}
    clouds = Cloud.objects.filter(enabled=True).exclude(poll__in=doubtful).select_related("group")
    for cloud in visible_to(user, clouds):
        text, state = _cloud_state(cloud, is_partly_read=cloud.pk in partly_read)
        yield Line(str(cloud), text, _url("cloudsched_cloud_change", cloud.pk), state)


def _cloud_state(cloud: Cloud, *, is_partly_read: bool) -> tuple[str, State]:
    if cloud.paused_at:
        return "Paused: its VMs never join the pool, or get no job", "problem"
    if cloud.boot_error and cloud.group.is_scheduled:
        return f"Boots fail: {cloud.boot_error}", "problem"
    if not cloud.polled_at:
        return "Not polled yet", "waiting"
    if not cloud.is_polled:
        return f"Imported {_ago(cloud.polled_at)}", "fine"
    text = f"Polled {_ago(cloud.polled_at)}"
    if cloud.polled_at < stale_before(timezone.now()):
        return f"{text}, which is too old to plan on", "problem"
    return (f"{text}, but only partly read", "problem") if is_partly_read else (text, "fine")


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


def _failure_of(check: str) -> Iterator[Line]:
    """Keep a card that reads a check's findings from being fine while that check fails."""
    for failure in Finding.objects.failed_checks().filter(found_by=check):
        yield Line("Checks", failure.message, failure.fix_url, "problem")


def _findings(user: User, *rules: Rule) -> list[Finding]:
    """Load these rules' findings, with the silenced: a silence does not make a subject fine."""
    findings = Finding.objects.filter(is_open=True, rule__in=rules)
    return list(visible_to(user, findings.exclude(severity=Severity.NOTICE)))


def _ago(time: datetime) -> str:
    is_recent = (timezone.now() - time).total_seconds() < 60
    return "just now" if is_recent else f"{timesince(time, depth=1)} ago"


def _url(page: str, *args: int, **query: Any) -> str:
    return reverse(f"admin:{page}", args=args, query=query)
