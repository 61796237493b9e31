from argparse import ArgumentTypeError
from datetime import date, datetime

from accounting.summaries.summarise import summarise
from portal.core.models import Site
from portal.core.services.sites import find_site

YEARS = range(1970, 3000)


def month(text: str) -> date:
    """The first day of a month that is typed as YYYY-MM."""
    try:
        first_day = datetime.strptime(text, "%Y-%m").date()  # noqa: DTZ007
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a month; write it as YYYY-MM") from None
    if first_day.year not in YEARS:
        raise ArgumentTypeError(f"{text!r} is not a month from {YEARS[0]} to {YEARS[-1]}")
    return first_day


def day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a day; write it as YYYY-MM-DD") from None


def summarised_sites(name: str | None) -> list[Site]:
    """The site of this name or else all, brought up to date, since no worker may be running."""
    sites = [find_site(name)] if name else list(Site.objects.all())
    for site in sites:
        summarise(site)
    return sites
