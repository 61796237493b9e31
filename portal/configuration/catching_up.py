"""Bringing the figures into line with a new configuration, where no worker may be running."""

from collections.abc import Iterator

from accounting.tasks.ingest import move_jobs, update_summaries
from portal.core.background.runner import carry_out
from portal.core.models import TaskRun


def catch_up() -> Iterator[TaskRun]:
    """Carry out the runs that correct stored figures, and give each once it is over.

    Reading logs and asking other hosts are left to the schedules and to their own commands.
    """
    for task in (move_jobs, update_summaries):
        waiting = TaskRun.objects.filter(task=task.name, status=TaskRun.Status.WAITING)
        for run_id in list(waiting.values_list("pk", flat=True)):
            carry_out(run_id)
            yield from TaskRun.objects.filter(pk=run_id).exclude(result="")
