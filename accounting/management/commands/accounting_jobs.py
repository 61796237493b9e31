from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from accounting import who_ran
from accounting.apel.domain.rows import WHOLE_JOB, Row, whole_job_row
from accounting.models import Job
from accounting.summaries.records import records_of
from portal.core import tables
from portal.core.management.base import PortalCommand
from portal.core.models import Site
from portal.core.services.sites import find_site

IN_A_TABLE = (
    *("Site", "LocalJobId", "StartTime", "EndTime", "LocalUserId"),
    *("VO", "GlobalUserName", "Nodes"),
)


class Command(PortalCommand):
    help = "Print the jobs that ran on a node, at a time, or for a person or a VO."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--site", metavar="NAME", help="default: all")
        parser.add_argument("--node", metavar="NAME", help="any of a job's nodes")
        for name, read in ("from", who_ran.first_second), ("until", who_ran.last_second):
            parser.add_argument(
                f"--running-{name}", type=_time(read), metavar="T", help=who_ran.A_TIME
            )
        parser.add_argument("--user", metavar="NAME", help="a whole local user name")
        parser.add_argument("--dn", metavar="TEXT", help="any part of a DN")
        parser.add_argument("--vo")
        parser.add_argument(
            "--format", choices=tables.FORMATS, default="table", help="a table has the main fields"
        )

    def handle(self, *, site: str | None, **asked: Any) -> None:
        sites = Site.objects.filter(pk=find_site(site).pk) if site else Site.objects.all()
        who_ran.check_period(asked)
        found = ((each, who_ran.find_jobs(Job.objects.filter(site=each), asked)) for each in sites)
        rows = (whole_job_row(job) for each, jobs in found for job in records_of(each, jobs))
        if asked["format"] == "table":
            self.stream(tables.as_table(IN_A_TABLE, map(_with_dates, rows)))
        else:
            self.stream(tables.FORMATS[asked["format"]](WHOLE_JOB, rows))
        self.warn(*who_ran.blind_spots(sites, asked))


def _time(read: Callable[[str], int]) -> Callable[[str], int]:
    def argument(text: str) -> int:
        try:
            return read(text)
        except ValueError as error:
            raise ArgumentTypeError(error) from None

    return argument


def _with_dates(row: Row) -> Row:
    times = {name: datetime.fromtimestamp(row[name], UTC) for name in ("StartTime", "EndTime")}
    return row | {name: f"{time:%Y-%m-%dT%H:%M:%SZ}" for name, time in times.items()}
