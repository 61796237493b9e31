"""What a log source's admin gains for putting its jobs right."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounting.admin.forgetting import DeletePage, ForgetPage
from accounting.admin.plans import SentencesPage
from accounting.admin.uploads import ReplacePage, UploadPage
from accounting.corrections.moving import is_settled, plan_change
from accounting.corrections.scope import has_stored
from accounting.models import LogSource
from accounting.models.corrections import MAY_FORGET
from accounting.tasks.corrections import request_move
from portal.core.admin.buttons import link
from portal.core.admin.pages import StyledForm
from portal.core.admin.tasks import run_url

if TYPE_CHECKING:
    from portal.core.admin.base import PortalAdmin as _Base
else:
    _Base = object

MOVING_FIELDS = ("time_zone", "cluster")


class MoveForm(StyledForm):
    time_zone, cluster = forms.fields_for_model(LogSource, MOVING_FIELDS).values()


class MovePage(SentencesPage):
    name = "move"
    route = "<int:pk>/move/"
    title = "Correct the time zone or the cluster"
    introduction = "Both apply to all that the source has stored, so a change moves its jobs."
    confirm_label = "Save and move"
    permission_required = "accounting.change_logsource"
    form_class = MoveForm

    def get_initial(self) -> dict[str, Any]:
        return forms.model_to_dict(self.object, MOVING_FIELDS) | super().get_initial()

    def plan(self, form: MoveForm) -> list[str]:
        return plan_change(self.object, **form.cleaned_data).sentences

    def apply(self, form: MoveForm, preview: list[str]) -> HttpResponse:
        return redirect(run_url(request_move(self.object, **form.cleaned_data)))


class SourceCorrections(_Base):
    """List `PAGES` in the admin's `pages`, and `MENU` in its `actions_detail`."""

    PAGES = (UploadPage, ReplacePage, MovePage, ForgetPage)
    MENU = {"title": "Put right", "icon": "build", "items": ["to_move", "to_forget"]}

    to_upload = link(
        "Upload logs", page="upload", permission="accounting.upload_log", icon="upload"
    )
    to_forget = link("Forget jobs", page="forget", permission=MAY_FORGET, icon="delete_history")
    to_move = link(
        "Time zone or cluster", page="move", permission=MovePage.permission_required, icon="move_up"
    )

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """Sources are deleted one by one, since each asks about its jobs."""
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)
        return actions

    def delete_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        source = self.get_object(request, object_id)
        if source and has_stored(source) and "post" not in request.POST:
            return DeletePage.as_view(model_admin=self)(request, pk=source.pk)
        return super().delete_view(request, object_id, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not is_settled(obj):
            messages.warning(request, f'The jobs of "{obj}" are being moved to match.')
