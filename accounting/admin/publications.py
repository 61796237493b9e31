from typing import Any

from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from unfold.decorators import display

from accounting.admin.cells import list_link
from accounting.apel.domain.changes import RowChange
from accounting.apel.names import Mask
from accounting.apel.transport.outbox import Outbox
from accounting.models import OutboxMessage, Publication
from portal.core.admin import ReadOnlyAdmin
from portal.core.admin.layout import code_block, column

_STATE_COLOURS = {"sent": "success", "waiting": "info", "failed": "danger", "kept back": "danger"}


@admin.register(Publication)
class PublicationAdmin(ReadOnlyAdmin):
    list_display = ["published_at", "month", "message_format", "job_count", "outcome", "outbox"]
    list_filter = ["month__site", "month", "message_format", "complete"]
    search_fields = ["month__site__name", "month__month"]
    fields = [
        ("month", "published_at"),
        ("message_format", "job_count"),
        ("outcome", "outbox"),
    ]
    change_form_after_template = "accounting/totals.html"

    job_count = column("jobs", "jobs in the month", intcomma, ordering="jobs")

    @display(description="messages")
    def outbox(self, publication: Publication) -> str:
        return list_link("Messages", "outboxmessage", publication=publication.pk)

    def outcome(self, publication: Publication) -> str:
        if not publication.complete:
            return "Under way, or cut short: the next one makes up for it"
        return "A message went astray: the month goes again" if publication.resend else "Complete"

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any
    ) -> HttpResponse:
        context["rows"] = [RowChange(None, total) for total in options["obj"].totals]
        return super().render_change_form(request, context, *args, **options)


@admin.register(OutboxMessage)
class OutboxMessageAdmin(ReadOnlyAdmin):
    personal_fields = ["text"]
    list_display = ["name", "month", "kind", "records", "state", "sent_at", "error"]
    list_filter = ["publication__month__site", ("sent_at", admin.EmptyFieldListFilter), "kind"]
    search_fields = ["name", "broker_id"]
    fields = [
        ("name", "publication"),
        ("kind", "records"),
        ("sent_at", "broker_id"),
        "error",
        "text",
    ]

    month = column("publication.month", "month", str)

    def get_queryset(self, request: HttpRequest) -> QuerySet[OutboxMessage]:
        messages = super().get_queryset(request).select_related("publication__month__site")
        return messages.defer("publication__ledger")

    @display(label=_STATE_COLOURS)
    def state(self, message: OutboxMessage) -> str:
        if message.error:
            return "failed" if message.outage else "kept back"
        return "sent" if message.sent_at else "waiting"

    def text(self, message: OutboxMessage) -> str:
        text = Outbox().read(message.name)
        if text is None:
            return "It has left the outbox."
        return code_block(Mask(message.publication.month).text(text.decode()))
