"""The columns, links and groups of fields from which lists and forms are put together."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from django.utils.html import format_html
from unfold.decorators import display

Reader = Callable[[Any], Any]


def column(
    value: str | Reader, description: str, show: Reader | None = None, **options: Any
) -> Any:
    """Make a column of a row's attribute, such as "identity.dn", or of a function of the row.

    `show` formats the value, and the other options are those of `display`.
    """
    read = attrgetter(value) if isinstance(value, str) else value

    @display(description=description, **options)
    def cell(admin: Any, row: Any) -> Any:
        return show(read(row)) if show else read(row)

    return cell


def fieldset(title: str | None, *lines: Any, **options: Any) -> Any:
    """Make an entry of `fieldsets`. A line is a field's name, or a tuple of names."""
    return title, {"fields": lines, **options}


def anchor(url: str, text: object) -> str:
    return format_html('<a class="portal-link" href="{}">{}</a>', url, text)


def code_block(text: str) -> str:
    return format_html('<pre class="portal-code">{}</pre>', text)
