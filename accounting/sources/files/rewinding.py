"""Having logs read again from their start."""

from django.db import transaction
from django.db.models import QuerySet

from accounting.models import LogFile


@transaction.atomic
def rewind(files: QuerySet[LogFile], *, replace: bool = False) -> None:
    """Have the next run read these from their start.

    A log keeps its counts and rejected records until a run finds it again.
    """
    if replace:
        files.update(replaces=True)
    files.filter(kind__in=LogFile.LOGS).update(rewound=True)
    for file in files.exclude(kind__in=LogFile.LOGS):
        file.start_over()
