from typing import Any

from django import forms
from django.db.models import QuerySet
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget, UnfoldAdminSelectWidget

from cloudsched.domain.snapshot import Job
from cloudsched.domain.snapshot_json import MAX_BYTES
from cloudsched.domain.timetable import CLOUD_INTERVALS
from cloudsched.models import Alias, Cloud, JobRow, MetadataFile
from cloudsched.services.viewing import QUESTION_KEYS
from portal.core.admin.pages import StyledForm


class CloudForm(forms.ModelForm[Cloud]):
    """Offers the exclusions as tick boxes, including any whose flavor or file is gone."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "cloud_type" in self.fields:  # a snapshot may give a type that is not polled
            types = dict.fromkeys([*CLOUD_INTERVALS, self.instance.cloud_type])
            self.fields["cloud_type"].widget = UnfoldAdminSelectWidget(
                choices=[(t, t) for t in types]
            )
        if self.instance.pk:
            self._offer("excluded_flavors", self.instance.flavors.all())
            self._offer("excluded_metadata", self.instance.group.metadata_files.filter(cloud=None))

    def _offer(self, field: str, rows: QuerySet[Any]) -> None:
        if field in self.fields:
            names = [*rows.values_list("name", flat=True), *getattr(self.instance, field)]
            self.fields[field] = forms.MultipleChoiceField(
                choices=[(name, name) for name in dict.fromkeys(names)],
                required=False,
                widget=UnfoldAdminCheckboxSelectMultipleWidget,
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


class SnapshotForm(StyledForm):
    file = forms.FileField(label="Snapshot", help_text=f"JSON, up to {MAX_BYTES // 2**20} MB.")
