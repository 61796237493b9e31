"""HTCondor's history, as HTCondor-CE's APEL script prints it:

GlobalJobId|Owner|wall|user CPU|system CPU|start|end|ResidentSetSize|ImageSize|RequestCpus|factor|
"""

import re

from accounting.domain.entries import LoggedJob, Malformed, batch_account
from accounting.domain.readers.base import Reader, number, rounded, whole_number

COLUMNS = 10  # and the factor, which is optional
UNDEFINED = ("", "undefined")


class HTCondorReader(Reader):
    title = "HTCondor"
    signature = re.compile(r"[^|# ]+#[0-9.]+#[0-9]+\|")

    def parse(self, record: str) -> LoggedJob | None:
        columns = record.removesuffix("|").split("|")
        if len(columns) not in (COLUMNS, COLUMNS + 1):
            raise Malformed(f"The record has {len(columns)} columns, not 10 or 11.")
        job_id, owner, *figures = (column.strip() for column in columns)
        wall, user_cpu, system_cpu, start, end, rss, image_size, cpus, *factor = (
            "0" if figure in UNDEFINED else figure for figure in figures
        )
        start_time = whole_number("The start time", start)
        if not start_time:
            return None
        return LoggedJob(
            job_id,
            0,
            start_time,
            start_time,
            whole_number("The end time", end),
            rounded(number("The wall time", wall)),
            rounded(number("The user CPU", user_cpu), number("The system CPU", system_cpu)),
            whole_number("RequestCpus", cpus) or 1,
            0,
            rounded(number("ResidentSetSize", rss)),
            rounded(number("ImageSize", image_size)),
            batch_account(owner, "", host_factor=number("The factor", factor[0]) if factor else 0),
        )

    def is_whole(self, record: str) -> bool:
        return record.count("|") > COLUMNS
