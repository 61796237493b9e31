"""The preview on a log source's form, which is drawn again whenever the form changes."""

from datetime import UTC, datetime
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounting.ingest.preview import preview_source
from portal.core.admin import AdminPage


class NewSourcePreview(AdminPage):
    name = "preview_new"
    route = "preview/"
    permission_required = "accounting.add_logsource"
    http_method_names = ["post"]

    def post(self, request: HttpRequest, **route: Any) -> HttpResponse:
        source = self.object if route else None
        form = self.model_admin.get_form(request, source)(request.POST, instance=source)
        form.fields.pop("name")  # which the jobs do not depend on, and may be typed last
        if not form.is_valid():
            faults = [
                f"{form[name].label}: {error}" if name in form.fields else error
                for name, errors in form.errors.items()
                for error in errors
            ]
            return render(request, "accounting/source_preview.html", {"faults": faults})
        preview = preview_source(form.instance)
        context = {
            "preview": preview,
            "faults": preview.errors,
            "rows": [(job, datetime.fromtimestamp(job.end_time, UTC)) for job in preview.jobs],
            "lacks_vo": not all(job.vo for job in preview.jobs),
            "lacks_benchmark": not all(job.service_level for job in preview.jobs),
        }
        return render(request, "accounting/source_preview.html", context)


class SourcePreview(NewSourcePreview):
    name = "preview"
    route = "<int:pk>/preview/"
    permission_required = "accounting.change_logsource"
