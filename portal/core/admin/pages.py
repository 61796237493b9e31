"""Admin pages that are neither a list nor an edit form."""

import re
from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.contrib.auth.mixins import PermissionRequiredMixin
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.generic import TemplateView
from django.views.generic.edit import FormMixin, ProcessFormView
from unfold import widgets

from portal.core.admin.inputs import send_as_typed
from portal.core.errors import Refusal
from portal.core.models import visible_to_actor

_WIDGETS: dict[type[forms.Widget], type[forms.Widget]] = {
    forms.CheckboxInput: widgets.UnfoldBooleanSwitchWidget,
    forms.ClearableFileInput: widgets.UnfoldAdminFileFieldWidget,
    forms.NumberInput: widgets.UnfoldAdminIntegerFieldWidget,
    forms.Select: widgets.UnfoldAdminSelectWidget,
    forms.SelectMultiple: widgets.UnfoldAdminSelectMultipleWidget,
    forms.Textarea: widgets.UnfoldAdminTextareaWidget,
    forms.TextInput: widgets.UnfoldAdminTextInputWidget,
    forms.URLInput: widgets.UnfoldAdminTextInputWidget,
}


class StyledForm(forms.Form):
    """Offers only rows that the user may see, in Unfold's widgets: Django's would be invisible."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField) and field.queryset is not None:
                field.queryset = visible_to_actor(field.queryset)
            if styled := _WIDGETS.get(type(field.widget)):
                field.widget = styled(attrs=field.widget.attrs)
                if isinstance(field, forms.ChoiceField):
                    field.widget.choices = field.choices
            send_as_typed(field)


class AdminPage(PermissionRequiredMixin, TemplateView):
    """List one in a `PortalAdmin.pages`. Its template extends `core/page.html`."""

    route: ClassVar[str]  # such as "import/" or "<int:pk>/why/"
    name: ClassVar[str] = ""  # if it is not to be named after its route
    title = ""
    model_admin: Any = None

    @classmethod
    def url_name(cls) -> str:
        """The end of the URL's name, such as "read_back" for the route "<int:pk>/read-back/"."""
        return cls.name or "_".join(re.findall(r"\w+", cls.route.removeprefix("<int:pk>")))

    @cached_property
    def object(self) -> Any:
        """The row that the route's `pk` names, if the user may see it."""
        return get_object_or_404(self.model_admin.get_queryset(self.request), pk=self.kwargs["pk"])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = self.model_admin.admin_site.each_context(self.request)
        context |= {"title": self.title, "opts": self.model_admin.opts}
        if "pk" in self.kwargs:
            context["object"] = self.object
        return super().get_context_data(**context | kwargs)


class AdminFormPage(AdminPage, FormMixin[Any], ProcessFormView):
    """A page with one form. A `Refusal` from `submit` is shown as that form's errors."""

    template_name = "core/form_page.html"
    form_class: type[forms.Form] = forms.Form
    introduction = ""
    submit_label = "Save"

    def submit(self, form: Any) -> HttpResponse:
        raise NotImplementedError

    def form_valid(self, form: forms.Form) -> HttpResponse:
        try:
            return self.submit(form)
        except Refusal as refusal:
            return self.refuse(form, refusal)

    def refuse(self, form: forms.Form, refusal: Refusal) -> HttpResponse:
        form.add_error(None, forms.ValidationError(list(refusal.faults)))
        return self.form_invalid(form)
