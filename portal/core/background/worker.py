"""The Celery side of background work. Only workers and beat import this module."""

from celery.signals import worker_ready
from django.utils import timezone

from portal.celery import app
from portal.core.background import broker, runner, sweep
from portal.core.background.registry import Queue, Task, tasks
from portal.core.models import Heartbeat

SWEEP_SECONDS = 5
HEARTBEAT_SECONDS = 15


@app.task(name="core.sweep")
def run_sweep() -> None:
    sweep.sweep()


@app.task(name="core.heartbeat")
def record_heartbeat(queue: str) -> None:
    Heartbeat.objects.update_or_create(queue=queue, defaults={"seen_at": timezone.now()})


@worker_ready.connect
def announce_worker(**_: object) -> None:
    """Send each of a new worker's queues a heartbeat, without waiting for beat's first turn."""
    for queue in app.amqp.queues.consume_from:
        broker.send(record_heartbeat.name, queue, queue)


def _register(task: Task) -> None:
    seconds = task.time_limit and task.time_limit.total_seconds()
    # The soft limit raises inside the task; the hard one ends a task that is stuck in C code.
    app.task(name=task.name, soft_time_limit=seconds, time_limit=seconds and seconds + 10)(
        runner.carry_out
    )


for declared in tasks().values():
    _register(declared)

# Each expires when the next is sent, so a worker that was away does not work through a backlog.
app.add_periodic_task(SWEEP_SECONDS, run_sweep.s(), queue=Queue.QUICK.value, expires=SWEEP_SECONDS)
for name in Queue:
    app.add_periodic_task(
        HEARTBEAT_SECONDS,
        record_heartbeat.s(name.value),
        queue=name.value,
        expires=HEARTBEAT_SECONDS,
    )
