from django.contrib import admin
from unfold.decorators import display

from cloudsched.admin.overview import why_url
from cloudsched.domain.snapshot import JobState
from cloudsched.models import JobRow
from portal.core.admin import ReadOnlyAdmin
from portal.core.admin.layout import anchor


@admin.register(JobRow)
class JobRowAdmin(ReadOnlyAdmin):
    list_display = ["size", "group", "count", "state", "user", "target_alias", "queued", "why"]
    list_filter = ["state", "group", "target_alias"]
    search_fields = ["user", "target_alias", "instance_type", "image"]
    personal_fields = ["user"]

    @display(description="each job asks for", ordering="request_cpus")
    def size(self, row: JobRow) -> str:
        return row.as_job().size

    @display(description="explanation")
    def why(self, row: JobRow) -> str | None:
        if row.state != JobState.IDLE:
            return None
        url = why_url(row.group_id, row.as_job())
        return anchor(url, "Why is it waiting?")
