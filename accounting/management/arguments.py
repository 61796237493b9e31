from argparse import ArgumentTypeError
from datetime import date, datetime


def month(text: str) -> date:
    """The first day of a month that is typed as YYYY-MM."""
    try:
        return datetime.strptime(text, "%Y-%m").date()  # noqa: DTZ007
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a month; write it as YYYY-MM") from None
