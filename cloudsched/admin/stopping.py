"""The one click that stops the scheduler for all groups."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from cloudsched.scheduling.orders import stop_all
from portal.core.admin.pages import AdminFormPage, StyledForm


def stop_and_say(request: HttpRequest) -> None:
    if groups := stop_all():
        names = ", ".join(group.name for group in groups)
        messages.success(request, f"Stopped: {names}. Calls under way finish, and the VMs run on.")
    else:
        messages.info(request, "No group was scheduled.")


class StopPage(AdminFormPage):
    """The button on the plan's page and on each group's posts here."""

    name = "stop"
    route = "stop/"
    title = submit_label = "Stop all groups"
    introduction = "The portal boots, drains and deletes nothing more. Its VMs run on."
    permission_required = "cloudsched.change_group"
    form_class = StyledForm

    def submit(self, form: Any) -> HttpResponse:
        stop_and_say(self.request)
        return redirect("admin:cloudsched_group_changelist")
