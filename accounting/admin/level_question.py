"""What is asked when a benchmark that sent months use gets another level or type."""

from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminRadioSelectWidget

from accounting.models import Benchmark
from accounting.summaries.new_hardware import successor
from portal.core.admin import StyledForm
from portal.core.admin.confirming import ASKED
from portal.core.validation import as_validation_error

NEW_HARDWARE = "hardware"


class LevelQuestion(StyledForm):
    template_name = "accounting/level_question.html"

    reason = forms.ChoiceField(
        choices=[
            (NEW_HARDWARE, "The hardware changed on some date. Earlier jobs keep their benchmark."),
            ("mistake", "It was always wrong. All its jobs get the new one."),
        ],
        widget=UnfoldAdminRadioSelectWidget,
        error_messages={"required": "Choose one."},
    )
    changed_on = forms.DateField(
        label="The hardware changed on",
        required=False,
        widget=forms.TextInput({"placeholder": "YYYY-MM-DD"}),
        help_text="A benchmark is added for the jobs that end on this UTC day or later.",
        error_messages={"invalid": "Write the day as YYYY-MM-DD."},
    )

    def __init__(self, request: Any, edited: Benchmark) -> None:
        self.stored, self._edited = Benchmark.objects.get(pk=edited.pk), edited
        self.successor: Benchmark | None = None
        self._may_add = request.user.has_perm("accounting.add_benchmark")
        new_start = None if edited.valid_from == self.stored.valid_from else edited.valid_from
        is_answered = ASKED in request.POST or "reason" in request.POST
        super().__init__(request.POST if is_answered else None, initial={"changed_on": new_start})

    def clean(self) -> None:
        if self.errors:
            return
        day = self.cleaned_data["changed_on"]
        if self.cleaned_data["reason"] != NEW_HARDWARE:
            if day:
                self.add_error("changed_on", "Leave this empty if it was always wrong.")
        elif not self._may_add:
            self.add_error("reason", "That adds a benchmark, which your roles do not allow.")
        elif not day:
            self.add_error("changed_on", "Give the first day of the new hardware.")
        else:
            with as_validation_error("changed_on"):
                self.successor = successor(self.stored, self._edited, day)
