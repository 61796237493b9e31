from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from unfold.decorators import display

from portal.core.admin.base import PortalAdmin
from portal.core.admin.submissions import on_repeat
from portal.core.models import Token


@admin.register(Token)
class TokenAdmin(PortalAdmin):
    list_display = [
        "label",
        "user",
        "state",
        "is_read_only",
        "expires_at",
        "last_used_at",
        "created_at",
    ]
    list_filter = ["is_read_only"]
    search_fields = ["label", "user__username"]

    @display(label={"valid": "success", "expired": "danger", "user is inactive": "danger"})
    def state(self, token: Token) -> str:
        if token.is_expired:
            return "expired"
        return "valid" if token.user.is_active else "user is inactive"

    def get_fields(self, request: HttpRequest, obj: Token | None = None) -> list[str]:
        owner = ["user"] if obj or request.user.has_perm("core.change_user") else []
        return [*owner, "label", "is_read_only", "expires_at"]

    def get_readonly_fields(self, request: HttpRequest, obj: Token | None = None) -> list[str]:
        return ["user"] if obj else []

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"user": request.user}

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if not change:
            obj.user = form.cleaned_data.get("user", request.user)
            obj.new_key = obj.generate_key()
        super().save_model(request, obj, form, change)

    def response_add(self, request: HttpRequest, obj: Any, *_: Any) -> HttpResponse:
        """Show the key on a page of its own, since a message would carry it through a cookie."""
        context = self.admin_site.each_context(request)
        context |= {"opts": self.opts, "title": f"Token “{obj}”", "key": obj.new_key}
        return on_repeat(
            TemplateResponse(request, "core/new_token.html", context),
            self.page_url("changelist"),
            f"The token “{obj}” has been made already, and its key is shown only once. "
            "If you did not copy the key, delete the token and add another.",
        )
