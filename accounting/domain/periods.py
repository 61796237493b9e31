"""UTC days and months as spans of epoch seconds. A job belongs to those in which it ends."""

from datetime import date, timedelta

HOUR = 3600
DAY = 24 * HOUR
EPOCH = date(1970, 1, 1)


def day_of(time: int) -> date:
    return EPOCH + timedelta(time // DAY)


def start_of(day: date) -> int:
    return (day - EPOCH).days * DAY


def month_of(time: int) -> date:
    """The first day of the month that holds this instant."""
    return day_of(time).replace(day=1)


def add_months(day: date, months: int) -> date:
    """The first day of the month that lies so many months from this day's."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, 1)


def days_between(start: date, stop: date) -> list[date]:
    return [start + timedelta(number) for number in range((stop - start).days)]
