"""How times, durations and links look in accounting's lists."""

from datetime import UTC, datetime
from decimal import Decimal

from django.urls import reverse
from django.utils.html import format_html

from accounting.domain.periods import HOUR
from accounting.domain.records import ServiceLevel
from portal.core.admin.layout import anchor


def moment(epoch: int) -> str:
    return unbroken(f"{datetime.fromtimestamp(epoch, UTC):%Y-%m-%d %H:%M:%S}")


def unbroken(text: object) -> str:
    return format_html('<span class="whitespace-nowrap">{}</span>', text)


def breakable(text: object) -> str:
    return format_html('<span style="overflow-wrap: anywhere">{}</span>', text)


def clock(seconds: int) -> str:
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def hours(seconds: float) -> str:
    return f"{seconds / HOUR:,.1f}"


def figure(number: Decimal | None) -> str | None:
    return None if number is None else f"{number.normalize():f}"


def rating(level: ServiceLevel | None) -> str:
    return unbroken(f"{level.type} {level.level.normalize():f}" if level else "None")


def list_link(label: object, model_name: str, **filters: object) -> str:
    url = reverse(f"admin:accounting_{model_name}_changelist", query=filters)
    return anchor(url, label)
