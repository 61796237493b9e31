from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.html import format_html
from unfold.decorators import display

from crr import tasks
from crr.domain.writing import to_text
from crr.models import Publication, Revision
from crr.services import importing
from portal.core.admin.base import ReadOnlyAdmin
from portal.core.admin.buttons import button, link
from portal.core.admin.pages import AdminFormPage
from portal.core.admin.tasks import run_url


@admin.register(Publication)
class PublicationAdmin(ReadOnlyAdmin):
    list_display = ["site", "state", "published_at", "links"]
    list_select_related = ["site"]
    search_fields = ["site__name"]
    fields = ["site", "state", "published_at", "unpublished_since", "links", "own_keys"]
    actions_detail = actions_row = ["publish"]

    def state(self, publication: Publication) -> str:
        return publication.problem or (
            "Being published" if publication.unpublished_since else "Fresh"
        )

    def links(self, publication: Publication) -> str:
        return format_html(
            '<a class="portal-link" href="{0}">Download</a> · '
            '<a class="portal-link" href="{0}?version=1.5">As 1.5</a> · '
            '<a class="portal-link" href="{1}">Revisions</a>',
            reverse("crr", args=[publication.site.name]),
            reverse(
                "admin:crr_revision_changelist", query={"site__id__exact": publication.site_id}
            ),
        )

    @button(
        "Publish now",
        question="The document is written anew, as it is every hour and after every change.",
        permission="crr.change_resource",
        icon="publish",
    )
    def publish(self, request: HttpRequest, publication: Publication) -> str:
        return run_url(tasks.publish.request(publication.site))


class RestorePage(AdminFormPage):
    name = "restore"
    route = "<int:pk>/restore/"
    title = "Restore a revision"
    template_name = "crr/restore.html"
    permission_required = "crr.import_resource"
    form_class = forms.Form

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        changes = importing.restore(self.object, dry_run=True)
        return super().get_context_data(changes=changes, **kwargs)

    def submit(self, form: forms.Form) -> HttpResponse:
        count = len(importing.restore(self.object))
        messages.success(self.request, f"Restored {self.object}: {count} change{pluralize(count)}.")
        return redirect("admin:crr_resource_changelist")


@admin.register(Revision)
class RevisionAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "published_at", "authors", "summary"]
    list_filter = ["site", "published_at"]
    search_fields = ["site__name", "authors", "summary"]
    fieldsets = [
        (None, {"fields": [("site", "number"), ("published_at", "authors")]}),
        ("Document", {"fields": ["content"], "classes": ["collapse"]}),
    ]
    change_form_after_template = "crr/revision_changes.html"
    pages = [RestorePage]
    actions_detail = ["to_restore"]

    to_restore = link("Restore", page="restore", permission="crr.import_resource", icon="history")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Revision]:
        return super().get_queryset(request).select_related("site").defer("text")

    @display(description="without publication_time")
    def content(self, revision: Revision) -> str:
        return format_html('<pre class="portal-code">{}</pre>', to_text(revision.document))
