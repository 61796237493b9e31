from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from cloudsched.models import Group
from cloudsched.polling.clouds_yaml import import_cloud
from portal.core.admin.pages import AdminFormPage, StyledForm
from portal.core.models import visible_to


class CloudsYamlForm(StyledForm):
    group = forms.ModelChoiceField(Group.objects.none())
    file = forms.FileField(label="clouds.yaml")
    entry = forms.CharField(
        label="Cloud in the file", required=False, help_text="Needed if the file lists several."
    )
    name = forms.CharField(
        label="Name in the portal", required=False, help_text="Empty keeps the name in the file."
    )


class CloudsYamlPage(AdminFormPage):
    name = "clouds_yaml"
    route = "clouds-yaml/"
    title = "Add a cloud from clouds.yaml"
    introduction = (
        "OpenStack's dashboard offers this file under API Access, and with each new application "
        "credential. Its secret is stored encrypted; the file itself is not kept."
    )
    submit_label = "Add the cloud"
    permission_required = "cloudsched.add_cloud"
    form_class = CloudsYamlForm

    def get_form(self, form_class: Any = None) -> CloudsYamlForm:
        form = super().get_form(form_class)
        form.fields["group"].queryset = visible_to(self.request.user, Group.objects.all())
        return form

    def submit(self, form: CloudsYamlForm) -> HttpResponse:
        cloud, message = import_cloud(source=form.cleaned_data["file"].name, **form.cleaned_data)
        messages.success(self.request, message)
        return redirect("admin:cloudsched_cloud_change", cloud.pk)
