from datetime import date
from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminTextInputWidget


class MonthField(forms.DateField):
    input_formats = ["%Y-%m", "%Y-%m-%d"]
    default_error_messages = {"invalid": "Write the month as YYYY-MM."}

    def __init__(self, **options: Any) -> None:
        super().__init__(
            **options | {"widget": UnfoldAdminTextInputWidget({"placeholder": "YYYY-MM"})}
        )

    def prepare_value(self, value: Any) -> Any:
        return f"{value:%Y-%m}" if isinstance(value, date) else value
