"""The field in which the admin and the API take the time at which jobs ran."""

from collections.abc import Callable
from typing import Any

from django import forms


class SecondField(forms.CharField):
    """Takes a day or a time, and gives the epoch second that `read` makes of it."""

    def __init__(self, read: Callable[[str], int], **options: Any) -> None:
        options.setdefault("required", False)
        super().__init__(**options)
        self._read = read

    def clean(self, value: Any) -> int | None:
        text = super().clean(value)
        try:
            return self._read(text) if text else None
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
