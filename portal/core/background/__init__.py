"""Background work that survives a lost message, a dead broker and a killed worker.

`task` declares work and `Task.request` records that it is owed. `runner` carries a run out,
`sweep` finds what was missed, and `worker` ties both to Celery.
"""

from portal.core.background.registry import Later, Queue, Task, task, tasks
from portal.core.background.reporting import report_progress
