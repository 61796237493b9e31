import re
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from unfold.decorators import display

from crr import tasks
from crr.admin.forms import EntryFields
from crr.domain.writing import to_text
from crr.models import Publication, Revision
from crr.services import editing, importing
from portal.core.admin import (
    AdminPage,
    PreviewPage,
    ReadOnlyAdmin,
    StyledForm,
    button,
    link,
    run_url,
)
from portal.core.admin.layout import anchor, code_block, fieldset
from portal.core.errors import Refusal
from portal.core.previews import fingerprint
from portal.core.text import counted

_ROUTES = {"admin": " on a web page", "api": " through the API", "task": " through a task"}


@admin.register(Publication)
class PublicationAdmin(EntryFields, ReadOnlyAdmin):
    list_display = ["site", "state", "published_at", "links"]
    search_fields = ["site__name"]
    readonly_fields = ["site", "state", "published_at", "unpublished_since", "links"]
    fields = [*readonly_fields, "own_keys"]
    actions_detail = actions_row = ["publish"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("crr.change_resource")

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        editing.set_top_level_keys(obj.site_id, obj.own_keys)

    def state(self, publication: Publication) -> str:
        return publication.problem or (
            "Being published" if publication.unpublished_since else "Fresh"
        )

    def links(self, publication: Publication) -> str:
        download = reverse("crr", args=[publication.site.name])
        query = {"site__id__exact": publication.site_id}
        return format_html(
            "{} · {} · {}",
            anchor(download, "Download"),
            anchor(f"{download}?version=1.5", "As 1.5"),
            anchor(reverse("admin:crr_revision_changelist", query=query), "Revisions"),
        )

    @button(
        "Publish now",
        question="The document is written anew, as it is every hour and after every change.",
        permission="crr.change_resource",
        icon="publish",
    )
    def publish(self, request: HttpRequest, publication: Publication) -> str:
        return run_url(tasks.publish.request(publication.site))


class RestorePage(PreviewPage):
    route = "<int:pk>/restore/"
    title = "Restore a revision"
    permission_required = "crr.import_resource"
    preview_template = "crr/restore.html"
    confirm_label = "Restore"

    def plan(self, form: forms.Form) -> importing.Report:
        return importing.restore_revision(self.object, dry_run=True)

    def apply(self, form: forms.Form, preview: importing.Report) -> HttpResponse:
        report = importing.restore_revision(self.object, shown=fingerprint(preview))
        count = len(report.sites[0].changes)
        messages.success(self.request, f"Restored {self.object}: {counted(count, 'change')}.")
        return redirect("admin:crr_resource_changelist")


class ComparisonForm(StyledForm):
    since = forms.IntegerField(label="Compare with revision", min_value=1, max_value=2**31 - 1)


class ComparisonPage(AdminPage):
    route = "<int:pk>/compare/"
    title = "Compare two revisions"
    template_name = "crr/comparison.html"
    permission_required = "crr.view_revision"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        form = ComparisonForm(self.request.GET or {"since": max(self.object.number - 1, 1)})
        if form.is_valid():
            try:
                kwargs["changes"] = self.object.changes_since(form.cleaned_data["since"])
            except Refusal as refusal:
                form.add_error("since", str(refusal))
        return super().get_context_data(form=form, **kwargs)


@admin.register(Revision)
class RevisionAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "published_at", "who", "summary"]
    list_filter = ["site", "published_at"]
    search_fields = ["site__name", "authors", "summary"]
    fieldsets = [
        fieldset(None, ("site", "number"), ("published_at", "who")),
        fieldset("Document", "content", classes=["collapse"]),
    ]
    change_form_after_template = "crr/revision_changes.html"
    pages = [ComparisonPage, RestorePage]
    actions_detail = ["to_comparison", "to_restore"]

    to_comparison = link(ComparisonPage, "Compare", icon="compare")
    to_restore = link(RestorePage, "Restore", icon="history")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Revision]:
        return super().get_queryset(request).select_related("site").defer("text")

    @display(ordering="authors")
    def who(self, revision: Revision) -> str:
        """Spell out the route, since "bob (admin)" reads as bob's role."""
        return re.sub(r" \((admin|api|task)\)", lambda m: _ROUTES[m[1]], revision.authors)

    @display(description="without publication_time")
    def content(self, revision: Revision) -> str:
        return code_block(to_text(revision.document))
