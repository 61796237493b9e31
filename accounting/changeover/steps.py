"""A site's change-over to the portal, step by step. Nothing is ticked by hand or stored."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from accounting.changeover import figures, sending
from accounting.changeover.facts import Facts, Outcome
from portal.core.models import Site, User
from portal.core.steps import State, Step


class _Definition(NamedTuple):
    name: str
    title: str
    text: str
    permission: str  # to see how it stands
    judge: Callable[[Facts], Outcome]


_STEPS = (
    _Definition(
        "logs",
        "Read the logs",
        "The portal reads the batch system's log and every CE's, beside any program that still "
        "publishes them.",
        "accounting.view_logsource",
        figures.logs,
    ),
    _Definition(
        "benchmarks",
        "Give every job a benchmark",
        "A job with none is not sent.",
        "accounting.view_dailyusage",
        figures.benchmarks,
    ),
    _Definition(
        "vos",
        "Give every grid job a VO",
        "Nobody is credited for a job with none.",
        "accounting.view_dailyusage",
        figures.vos,
    ),
    _Definition(
        "comparison",
        "Compare with what has been published",
        "If another program publishes for this site, import its summaries of a month that the logs "
        "cover in full. A site that has never published needs no comparison.",
        "accounting.view_reportedsummary",
        figures.comparison,
    ),
    _Definition(
        "first_month",
        "Choose the first month",
        "Any other program must publish up to the month before and no further, or APEL counts "
        "jobs twice.",
        "accounting.view_publishingsettings",
        sending.first_month,
    ),
    _Definition(
        "broker",
        "Connect the broker",
        "The portal signs and sends its messages with the host's certificate. SSM can take its "
        "place, if you point it at the portal's outbox.",
        "accounting.view_outboxmessage",
        sending.broker,
    ),
    _Definition(
        "first_publication",
        "See the first publication leave",
        "The portal publishes once a day. APEL gives no receipt, so check its sync page.",
        "accounting.view_publication",
        sending.first_publication,
    ),
)


def change_over(site: Site, user: User | None = None) -> list[Step]:
    """Give the steps as this user may see them, in a fixed number of queries."""
    facts = Facts(site, user)
    return [_step(definition, facts) for definition in _STEPS]


def next_step(steps: list[Step]) -> Step | None:
    """Give the first step that an operator has to act on."""
    return next((step for step in steps if step.state in (State.PROBLEM, State.TO_DO)), None)


def is_complete(steps: list[Step]) -> bool:
    return all(step.state in (State.DONE, State.OPTIONAL) for step in steps)


def _step(definition: _Definition, facts: Facts) -> Step:
    name, title, text, permission, judge = definition
    step = Step(name, title, text, State.HIDDEN, action="", url="", is_allowed=False)
    if not facts.allows(permission):
        return step
    state, figure, link, faults, notes = judge(facts)
    return replace(
        step,
        state=State.PROBLEM if faults else state,
        action=link.label,
        url=link.url,
        is_allowed=facts.allows(link.permission),
        figure=figure,
        faults=faults,
        notes=notes,
    )
