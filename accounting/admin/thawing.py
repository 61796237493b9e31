"""What a month's admin gains for thawing it."""

from typing import TYPE_CHECKING, Any, ClassVar

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounting.admin.plans import SentencesPage
from accounting.corrections.thawing import STEPS, Step
from accounting.models import Month
from accounting.models.corrections import MAY_THAW
from accounting.tasks.corrections import take_thawing_step
from portal.core.admin.buttons import link
from portal.core.admin.tasks import run_url

if TYPE_CHECKING:
    from portal.core.admin.base import PortalAdmin as _Base
else:
    _Base = object


class StepPage(SentencesPage):
    permission_required = MAY_THAW
    step: ClassVar[Step]

    def plan(self, form: forms.Form) -> list[str]:
        return STEPS[self.step].plan(self.object)

    def apply(self, form: forms.Form, preview: list[str]) -> HttpResponse:
        runs = take_thawing_step(self.object, self.step)
        messages.info(self.request, " ".join(preview))
        return redirect(run_url(runs[-1]) if runs else self.model_admin.url_of(self.object))


class ThawPage(StepPage):
    name, route, step = "thaw", "<int:pk>/thaw/", Step.BEGIN
    title = confirm_label = "Thaw"
    is_destructive = False


class AcceptPage(StepPage):
    name, route, step = "accept_thawed", "<int:pk>/thaw/accept/", Step.ACCEPT
    title = confirm_label = "Accept fewer jobs"


class CancelPage(StepPage):
    name, route, step = "cancel_thaw", "<int:pk>/thaw/cancel/", Step.CANCEL
    title = confirm_label = "Keep frozen"


class Thawing(_Base):
    """List `PAGES` in the admin's `pages`, and `BUTTONS` in its `actions_detail`."""

    PAGES = (ThawPage, AcceptPage, CancelPage)
    BUTTONS = ("to_thaw", "to_accept_thawed", "to_cancel_thaw")

    to_thaw = link(ThawPage.title, page=ThawPage.name, permission=MAY_THAW, icon="mode_cool_off")
    to_accept_thawed = link(
        AcceptPage.title, page=AcceptPage.name, permission=MAY_THAW, icon="check"
    )
    to_cancel_thaw = link(
        CancelPage.title, page=CancelPage.name, permission=MAY_THAW, icon="mode_cool"
    )

    def get_actions_detail(self, request: HttpRequest, object_id: int) -> list[Any]:
        month = self.get_object(request, str(object_id)) or Month()
        shown = self.BUTTONS[1:] if month.is_thawing else self.BUTTONS[: int(month.frozen)]
        hidden = set(self.BUTTONS) - set(shown)
        prefix = f"{self.opts.app_label}_{self.opts.model_name}_"
        actions = super().get_actions_detail(request, object_id)
        return [
            action for action in actions if action.action_name.removeprefix(prefix) not in hidden
        ]
