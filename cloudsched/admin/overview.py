"""A group's own pages: its clouds' capacity, and why its jobs are waiting."""

from datetime import UTC, datetime
from typing import Any

from django.urls import reverse

from cloudsched.admin.forms import QuestionForm
from cloudsched.domain.capacity import Capacity
from cloudsched.domain.snapshot import Job
from cloudsched.domain.survey import Survey
from cloudsched.models import Cloud, Poll
from cloudsched.scheduling import planning
from cloudsched.scheduling.domain import explain
from cloudsched.scheduling.domain.booting import NO_CEILING
from cloudsched.snapshots.loading import load_survey
from cloudsched.views import viewing
from cloudsched.views.domain.rows import Cause, Explanation, Gauge
from cloudsched.views.domain.usage import usage
from portal.core.admin import AdminPage

MAX_WAITING_ROWS = 50

_COLOURS = {Cause.CAN_START: "success", Cause.COVERED: "info", Cause.BACK_PRESSURE: "info"}


def why_url(group_id: int, job: Job) -> str:
    question = {key: getattr(job, key) for key in planning.QUESTION_KEYS}
    return reverse("admin:cloudsched_group_why", args=[group_id], query=question)


class _GroupPage(AdminPage):
    permission_required = "cloudsched.view_group"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        polls = Poll.objects.filter(group=self.object)
        pool = polls.active().filter(cloud=None).first()
        return super().get_context_data(doubtful_polls=polls.doubtful(), pool=pool, **kwargs)

    def waiting_jobs(self, survey: Survey) -> dict[str, Any]:
        """The context for the first rows of waiting jobs, each with every cloud's answer."""
        group = viewing.part_for(survey, self.object)
        rows = [
            {
                "job": row.job,
                "queued": datetime.fromtimestamp(row.job.queued, UTC) if row.job.queued else None,
                "answers": _labelled(explain.why_waiting(survey, group, row.job)),
                "url": why_url(self.object.pk, row.job),
            }
            for row in group.waiting[:MAX_WAITING_ROWS]
        ]
        more = len(group.waiting) - len(rows)
        return {"waiting": rows, "more_waiting": more, "pool_fault": group.group.pool_fault}


class OverviewPage(_GroupPage):
    route = "<int:pk>/overview/"
    title = "Capacity"
    template_name = "cloudsched/overview.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        rows = {cloud.name: cloud for cloud in self.object.clouds.all()}
        survey = load_survey()
        clouds = viewing.part_for(survey, self.object).clouds
        return super().get_context_data(
            clouds=[_card(c, rows[c.cloud.name]) for c in clouds if c.cloud.name in rows],
            scheduled=[self.object] if self.object.is_scheduled else [],
            **self.waiting_jobs(survey),
        )


class WhyPage(_GroupPage):
    route = "<int:pk>/why/"
    title = "Why is no VM starting?"
    template_name = "cloudsched/why.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        form = QuestionForm(self.request.GET or None)
        if not form.is_bound:
            return super().get_context_data(form=form, **self.waiting_jobs(load_survey()))
        asked = [
            {"job": job, "answers": _labelled(planning.why_waiting(self.object, job))}
            for job in ([form.job()] if form.is_valid() else [])
        ]
        return super().get_context_data(form=form, waiting=asked)


def _card(capacity: Capacity, row: Cloud) -> dict[str, Any]:
    use = usage(capacity)
    return {
        "row": row,
        "use": use,
        "no_boots": capacity.cloud.no_boots or (NO_CEILING if capacity.is_uncapped else ""),
        "bars": [
            _bar("Cores", use["cores"]),
            _bar("RAM (MB)", use["ram"]),
            _bar("Instances", use["instances"]),
        ],
        "offers": [(flavor.name, capacity.slots(flavor)) for flavor in capacity.offers],
        "missing": explain.missing_flavors(capacity),
    }


def _bar(title: str, gauge: Gauge) -> dict[str, Any]:
    ceiling = gauge["ceiling"]
    return {
        "title": title,
        "over": 0 if ceiling is None else max(gauge["own"] - ceiling, 0),
        **gauge,
    }


def _labelled(answers: list[Explanation]) -> list[dict[str, Any]]:
    return [
        {
            **answer,
            "label": answer["cause"].replace("_", " "),
            "colour": _COLOURS.get(answer["cause"], "warning"),
        }
        for answer in answers
    ]
