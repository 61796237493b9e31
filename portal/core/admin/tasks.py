from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest
from django.template.defaultfilters import truncatechars
from django.urls import reverse
from django.utils.html import format_html
from unfold.decorators import display

from portal.core.admin.base import PortalAdmin, ReadOnlyAdmin
from portal.core.admin.buttons import button
from portal.core.admin.layout import anchor, code_block, column
from portal.core.background import tasks
from portal.core.models import Schedule, TaskRun
from portal.core.services.tasks import run_again, run_now
from portal.core.text import counted

_STATUS_COLOURS = {"running": "info", "succeeded": "success", "failed": "danger"}


def run_url(run: TaskRun) -> str:
    """The page on which an operator can follow a run."""
    return reverse("admin:core_taskrun_change", args=[run.pk])


@admin.register(TaskRun)
class TaskRunAdmin(ReadOnlyAdmin):
    list_display = ["task", "subject", "state", "done", "outcome", "requested_at", "duration"]
    list_filter = ["status", "task"]
    search_fields = ["task", "subject", "result"]
    fields = [
        ("task", "subject"),
        ("state", "done"),
        "result",
        ("requested_by", "requested_at"),
        ("started_at", "duration"),
        ("attempts", "next_time"),
        "log_lines",
    ]
    actions_detail = actions_row = ["retry"]
    change_form_after_template = "core/follow_run.html"

    state = column("status", "status", ordering="status", label=_STATUS_COLOURS)

    @display(description="progress")
    def done(self, run: TaskRun) -> str | None:
        if run.progress is None:
            return None
        return format_html('<progress max="100" value="{0}"></progress> {0}%', run.progress)

    @display(description="result")
    def outcome(self, run: TaskRun) -> str:
        return truncatechars(run.result, 80)

    @display(description="took")
    def duration(self, run: TaskRun) -> str | None:
        if not (run.started_at and run.finished_at):
            return None
        return f"{(run.finished_at - run.started_at).total_seconds():.1f} s"

    @display(description="next try")
    def next_time(self, run: TaskRun) -> str:
        return f"{run.due_at:%Y-%m-%d %H:%M:%S}" if run.status == run.Status.WAITING else "-"

    @display(description="log")
    def log_lines(self, run: TaskRun) -> str:
        return code_block(run.log) if run.log else "-"

    @button(
        "Run again",
        question="The task runs on the same subject again.",
        permission="core.run_task",
        icon="replay",
    )
    def retry(self, request: HttpRequest, run: TaskRun) -> str:
        return run_url(run_again(run))


class ScheduleForm(forms.ModelForm[Schedule]):
    """The next run moves on by itself, so the form holds a time only if one is typed."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if field := self.fields.get("next_run_at"):
            field.required, field.show_hidden_initial = False, False
            field.label = "Move the next run to"
            field.help_text = "UTC, and at most one interval away. Later runs keep in step with it."
            self.initial["next_run_at"] = None

    def clean_next_run_at(self) -> datetime:
        return self.cleaned_data["next_run_at"] or self.instance.next_run_at


@admin.register(Schedule)
class ScheduleAdmin(PortalAdmin):
    form = ScheduleForm
    list_display = ["task", "purpose", "enabled", "every", "next_run", "runs"]
    list_filter = ["enabled"]
    search_fields = ["task"]
    readonly_fields = ["task", "purpose", "last_run_at", "next_run"]
    fields = [*readonly_fields, "enabled", "interval_seconds", "next_run_at"]
    actions_detail = actions_row = ["start"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Schedule | None = None) -> bool:
        return False

    def purpose(self, schedule: Schedule) -> str | None:
        task = tasks().get(schedule.task)
        return task.description if task else None

    @display(ordering="interval_seconds")
    def every(self, schedule: Schedule) -> str:
        return str(timedelta(seconds=schedule.interval_seconds)).removesuffix(", 0:00:00")

    @display(ordering="next_run_at")
    def next_run(self, schedule: Schedule) -> str:
        return (
            f"{schedule.next_run_at:%Y-%m-%d %H:%M:%S}" if schedule.enabled else "None: it is off"
        )

    def runs(self, schedule: Schedule) -> str:
        url = reverse("admin:core_taskrun_changelist", query={"task": schedule.task})
        return anchor(url, "Runs")

    @button(
        "Run now",
        question="The task runs once now. Its schedule stays as it is.",
        permission="core.run_task",
        icon="play_arrow",
    )
    def start(self, request: HttpRequest, schedule: Schedule) -> str:
        count = len(run_now(schedule))
        if count:
            messages.success(request, f"Asked for {counted(count, 'run')} of {schedule}.")
        else:
            messages.warning(request, f"Nothing was started: {schedule} has nothing to work on.")
        return reverse("admin:core_taskrun_changelist", query={"task": schedule.task})
