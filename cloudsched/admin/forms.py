from collections.abc import Iterable
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from unfold.widgets import (
    UnfoldAdminCheckboxSelectMultipleWidget,
    UnfoldAdminSelect2MultipleWidget,
    UnfoldAdminSelectWidget,
    UnfoldAdminTextInputWidget,
)

from cloudsched.domain.catalogue import IMAGE, KEY_PAIR, NETWORK
from cloudsched.domain.snapshot import MAX_FLAVOR_REFERENCE, Job
from cloudsched.models import Alias, Cloud, Flavor, Group, JobRow, MetadataFile, Poll
from cloudsched.polling.domain.timetable import CLOUD_INTERVALS
from cloudsched.scheduling.domain.booting import MAX_BATCH
from cloudsched.scheduling.planning import QUESTION_KEYS
from cloudsched.snapshots.domain.snapshot_json import MAX_BYTES
from portal.core.admin import DialogForm, StyledForm
from portal.core.models import visible_to

MAX_TICK_BOXES = 30  # more names go in a list that can be searched
_CATALOGUE_FIELDS = {
    "default_image": IMAGE,
    "default_network": NETWORK,
    "default_keyname": KEY_PAIR,
}


class SuggestingInput(UnfoldAdminTextInputWidget):
    """A text box that offers values as the user types, and takes any other too."""

    def __init__(self, suggestions: Iterable[str]) -> None:
        super().__init__({"autocomplete": "off"})
        self.suggestions = sorted(set(suggestions))

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        box = super().render(name, value, {**(attrs or {}), "list": f"{name}-offers"}, renderer)
        options = format_html_join("", '<option value="{}"></option>', zip(self.suggestions))
        return format_html('{}<datalist id="{}-offers">{}</datalist>', box, name, options)


def offer_defaults(form: forms.BaseForm, clouds: QuerySet[Cloud]) -> None:
    """Suggest the flavors, images, networks and key pairs that polls have found on these clouds."""
    catalogues = Poll.objects.filter(cloud__in=clouds).values_list("catalogue", flat=True)
    offers: dict[str, Iterable[str]] = {
        field: [name or key for each in catalogues for key, name in each.get(kind, {}).items()]
        for field, kind in _CATALOGUE_FIELDS.items()
    }
    offers["default_flavor"] = Flavor.objects.filter(cloud__in=clouds).values_list(
        "name", flat=True
    )
    for field in offers.keys() & form.fields.keys():
        form.fields[field].widget = SuggestingInput(offers[field])


class GroupForm(forms.ModelForm[Group]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            offer_defaults(self, self.instance.clouds.all())


class CloudForm(forms.ModelForm[Cloud]):
    """Offers what may be excluded, including any exclusion whose flavor or file is gone."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "cloud_type" in self.fields:  # a snapshot may give a type that is not polled
            types = dict.fromkeys([*CLOUD_INTERVALS, self.instance.cloud_type])
            self.fields["cloud_type"].widget = UnfoldAdminSelectWidget(
                choices=[(t, t) for t in types]
            )
        if self.instance.pk:
            offer_defaults(self, Cloud.objects.filter(pk=self.instance.pk))
            self._offer("excluded_flavors", self.instance.flavors.all())
            self._offer("excluded_metadata", self.instance.group.metadata_files.filter(cloud=None))

    def _offer(self, field: str, rows: QuerySet[Any]) -> None:
        if field in self.fields:
            names = [*rows.values_list("name", flat=True), *getattr(self.instance, field)]
            self.fields[field] = forms.MultipleChoiceField(
                choices=[(name, name) for name in dict.fromkeys(names)],
                required=False,
                widget=UnfoldAdminCheckboxSelectMultipleWidget
                if len(names) <= MAX_TICK_BOXES
                else UnfoldAdminSelect2MultipleWidget,
                help_text=self.fields[field].help_text,
            )


class AliasForm(forms.ModelForm[Alias]):
    def clean(self) -> None:
        super().clean()
        if group := self.cleaned_data.get("group"):
            Alias.check_clouds(group, self.cleaned_data.get("clouds", []))


class MetadataFileForm(forms.ModelForm[MetadataFile]):
    """Keeps a script runnable: a browser sends CRLF, and Django would trim the last line end."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if isinstance(content := self.fields.get("content"), forms.CharField):
            content.strip = False
            content.widget.attrs |= {
                "rows": 20,
                "spellcheck": "false",
                "style": "font-family: monospace",
            }

    def clean_content(self) -> str:
        return self.cleaned_data["content"].replace("\r\n", "\n")


class CapForm(StyledForm):
    LIFT = -1

    cores_ctl = forms.IntegerField(
        label="Cores control",
        help_text="The most cores for the group's own VMs on each cloud. 0 closes the cloud.",
        required=False,
        min_value=LIFT,
    )
    ram_ctl = forms.IntegerField(
        label="RAM control", help_text="Likewise for RAM, in MB.", required=False, min_value=LIFT
    )
    cores_softmax = forms.IntegerField(
        label="Soft maximum",
        help_text="The most cores for each cloud's whole project, foreign VMs included.",
        required=False,
        min_value=LIFT,
    )

    def clean(self) -> dict[str, int | None]:
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        if not given and not self.errors:
            raise forms.ValidationError("Enter at least one limit.")
        return {name: None if value == self.LIFT else value for name, value in given.items()}


class BootForm(DialogForm):
    flavor = forms.CharField(max_length=MAX_FLAVOR_REFERENCE)
    count = forms.IntegerField(label="VMs", initial=1, min_value=1, max_value=MAX_BATCH)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if str(self.object_id).isdecimal():
            flavors = visible_to(self.request.user, Flavor.objects.filter(cloud=self.object_id))
            self.fields["flavor"].widget = SuggestingInput(flavors.values_list("name", flat=True))


class QuestionForm(StyledForm, forms.ModelForm[JobRow]):
    """A job's size, as typed or as the link from a waiting row gives it."""

    class Meta:
        model = JobRow
        fields = QUESTION_KEYS

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.required = False

    def job(self) -> Job:
        return Job(**{key: value for key, value in self.cleaned_data.items() if value is not None})


class CloudsYamlForm(StyledForm):
    group = forms.ModelChoiceField(Group.objects.all())
    file = forms.FileField(label="clouds.yaml")
    entry = forms.CharField(
        label="Cloud in the file", required=False, help_text="Needed if the file lists several."
    )
    name = forms.CharField(
        label="Name in the portal", required=False, help_text="Empty keeps the name in the file."
    )


class SnapshotForm(StyledForm):
    file = forms.FileField(label="Snapshot", help_text=f"JSON, up to {MAX_BYTES // 2**20} MB.")
