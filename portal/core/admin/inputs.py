"""Form fields that take what an operator means, or say why they cannot."""

from datetime import date, time
from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminTextInputWidget


class DayAndTimeField(forms.SplitDateTimeField):
    """A day with no time means the start of that day."""

    def clean(self, value: Any) -> Any:
        is_day_alone = isinstance(value, list) and value[0] and not value[1]
        return super().clean([value[0], time()] if is_day_alone else value)


class MonthField(forms.DateField):
    input_formats = ["%Y-%m", "%Y-%m-%d"]
    default_error_messages = {"invalid": "Write the month as YYYY-MM."}

    def __init__(self, **options: Any) -> None:
        super().__init__(
            **options | {"widget": UnfoldAdminTextInputWidget({"placeholder": "YYYY-MM"})}
        )

    def prepare_value(self, value: Any) -> Any:
        return f"{value:%Y-%m}" if isinstance(value, date) else value


def send_as_typed(field: forms.Field) -> forms.Field:
    """Make a number box a text box, or a browser sends nothing for "2400-", and 25 for "2,5"."""
    if isinstance(field.widget, forms.NumberInput):
        field.widget.input_type = "text"
    if isinstance(field, forms.FloatField | forms.DecimalField):
        field.error_messages["invalid"] = "Enter a number, such as 2048 or 2.5."
    return field
