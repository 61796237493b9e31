"""Having logs read again from their start."""

from django.db import transaction
from django.db.models import Q, QuerySet

from accounting.models import LogFile
from accounting.models.files import UPLOAD_PREFIX

# The files that the portal opens itself. It keeps the positions of databases and other hosts' too.
FOLLOWED = Q(bookmark={}) & (Q(path__startswith="/") | Q(path__startswith=UPLOAD_PREFIX))


@transaction.atomic
def rewind(files: QuerySet[LogFile], *, replace: bool = False) -> None:
    """A followed file keeps its counts and rejected records until a run finds it again."""
    if replace:
        files.update(replaces=True)
    files.filter(FOLLOWED).update(rewound=True)
    for file in files.exclude(FOLLOWED):
        file.start_over()
