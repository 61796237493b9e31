"""The page that ends a group's pause after a restore, and settles first whose each VM is."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from cloudsched.models import VM
from cloudsched.scheduling import restoring
from cloudsched.scheduling.foresight import condition
from portal.core.admin import AdminFormPage


class ResumeForm(forms.Form):
    take_over = forms.ModelMultipleChoiceField(VM.objects.none(), required=False)
    take_back = forms.ModelMultipleChoiceField(VM.objects.none(), required=False)


class ResumePage(AdminFormPage):
    route = "<int:pk>/resume/"
    title = "Resume after a restore"
    template_name = "cloudsched/resume.html"
    form_class = ResumeForm
    permission_required = ("cloudsched.change_group", "cloudsched.change_vm")

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        for field in form.fields.values():
            field.queryset = self.object.vms
            field.error_messages["invalid_choice"] = "A VM that you ticked has gone. Look again."
        return form

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        at_once, later, strays, unread = restoring.prospects(self.object)
        fates = {vm: f"It goes at once. {reason}" for vm, reason in at_once.items()}
        fates |= dict.fromkeys(later, "It goes when it times out.")
        left = dict.fromkeys(strays, "Nothing deletes it unless it is taken back.")
        rows = {
            field: [
                (vm, condition(vm), fate, str(vm.pk) in self.request.POST.getlist(field))
                for vm, fate in vms.items()
            ]
            for field, vms in {"take_over": fates, "take_back": left}.items()
        }
        return super().get_context_data(**rows, unread=unread, **kwargs)

    def submit(self, form: ResumeForm) -> HttpResponse:
        restoring.resume(self.object, **form.cleaned_data)
        messages.success(self.request, f"{self.object} is resumed.")
        return redirect("admin:cloudsched_group_overview", self.object.pk)
