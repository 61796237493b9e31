"""Starting background work by hand."""

import re

from django.core.exceptions import PermissionDenied

from portal.core.actor import current_user
from portal.core.background import Task, tasks
from portal.core.errors import Refusal
from portal.core.models import Schedule, TaskRun, visible_to_actor


def run_now(schedule: Schedule) -> list[TaskRun]:
    task = _startable(schedule.task)
    subjects = task.scheduled_subjects()
    user = current_user()
    if subjects is None:
        if user and user.is_limited:
            raise Refusal(f"{task.name} works on every site, so a limited user cannot start it.")
        return [task.request()]
    return [task.request(row) for row in visible_to_actor(subjects)]


def run_again(run: TaskRun) -> TaskRun:
    task = _startable(run.task)
    if task.subject_model is None:
        return task.request()
    subject = task.subject_model._default_manager.filter(pk=run.subject_id).first()
    if subject is None:
        raise Refusal(f"{run.subject} no longer exists.")
    return task.request(subject)


def _startable(name: str) -> Task:
    if name not in tasks():
        raise Refusal(f"This version of the portal has no task {name}.")
    # An accountant may have turned a schedule off for a reason that a CRR editor does not know.
    user, app = current_user(), name.partition(".")[0]
    if user and not any(
        re.match(rf"{app}\.(?!view_)", each) for each in user.get_all_permissions()
    ):
        raise PermissionDenied(f"Only those who may change something in {app} may start {name}.")
    return tasks()[name]
