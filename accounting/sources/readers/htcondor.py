"""HTCondor's jobs, as HTCondor-CE's APEL script prints them:

GlobalJobId|Owner|wall|user CPU|system CPU|start|end|ResidentSetSize|ImageSize|RequestCpus|factor|

The column of an attribute that is undefined is left out, bar and all.
A log of whole ads is told by its content, and handed to `history`.
"""

import re
from collections.abc import Iterable, Sequence

from accounting.domain.columns import Columns, filled
from accounting.domain.entries import BatchAccount, LoggedJob, Malformed, batch_account
from accounting.sources.readers.base import Reader, memory, number, rounded, whole_number
from accounting.sources.readers.fields import NUMBER, WHOLE, Fields
from accounting.sources.readers.history import (
    STARTD_HISTORY,
    HistoryReader,
    is_history,
    is_of_a_startd,
)

COLUMNS = 10  # and the factor, which is optional
UNDEFINED = ("", "undefined")
DURATIONS = 3  # the figures before the start
MOST_CORES = 256  # in a line that leaves it open which figure they are
TIMESTAMP = "[1-9][0-9]{8,9}+"
AFTER_HOST = r"#[0-9.]++#[0-9]++\|"
# Before HTCondor-CE 4.5.1, an id was such as 7340.0_HOST. Other scripts write a bare number,
# so that only the columns tell the format.
WHOLE_ID = rf"[^|# ]+{AFTER_HOST}|[0-9]++\.[0-9]++_[^| ]++\|"
FIRST_COLUMNS = rf"(?:[^|]++\|){{2}}(?:(?:{NUMBER})\|){{3}}(?:{TIMESTAMP}\|){{2}}"

LOOKALIKES = {
    r'\[\n\{\n|[\[\s]*+\{(?s:.*)"(?:ClusterId|GlobalJobId|JobStatus)" *:': (
        "JSON, as condor_history -json prints it"
    ),
    r"<\?xml|<classads>": "XML, as condor_history -xml prints it",
    r"[{\s]*+\[\s++\w++ = ": "a list of ads in brackets, as condor_q -long:new prints it",
    r"(?>-- .*+\s++)?(?:ID ++OWNER|OWNER ++BATCH_NAME) ": (
        "the table that condor_history or condor_q prints for people"
    ),
    r'(?=[^|"]*+\Z)(?s:.*?)#[0-9]++\.[0-9]++#[0-9]++[\s,]': (
        "a list of values, as condor_history -af prints it"
    ),
    "107 [0-9]++ CreationTimestamp ": "the state of a daemon, such as the schedd's job_queue.log",
    r"[0-9]{3} \([0-9]++\.[0-9]++\.[0-9]++\) ": "a log of job events",
    "[0-9]{2}/[0-9]{2}/[0-9]{2} [0-9]{2}:[0-9]{2}:[0-9]{2}[ .]": "the log of an HTCondor daemon",
}


class HTCondorReader(Reader):
    signature = re.compile(f"{WHOLE_ID}|{FIRST_COLUMNS}|{HistoryReader.signature.pattern}")
    advice = (
        "Give it the schedd's history, the output of condor_history -long, "
        "or the batch-* files of HTCondor-CE's APEL script."
    )
    lookalikes = LOOKALIKES
    usual_line = r"\|".join(
        [
            r"(?P<job_id>[-.@0-9A-Z_a-z]++(?>#[0-9.]++#[0-9]++)?+)",
            r"(?P<user>[-.@0-9A-Z_a-z]++)",
            *(f"(?P<{name}>{NUMBER})" for name in ("wall", "user_cpu", "system_cpu")),
            *(f"(?P<{name}>{TIMESTAMP})" for name in ("start", "end")),
            *(f"(?P<{name}>{WHOLE})" for name in ("real", "virtual")),
            rf"(?P<processors>[1-9][0-9]{{0,8}}+)(?>\|(?P<factor>{NUMBER}))?+\|?+",
        ]
    )

    def parse(self, record: str) -> LoggedJob | None:
        record = record.rstrip()
        job_id, owner, *figures = _columns(record)
        times = [place for place, text in enumerate(figures[:5]) if re.fullmatch(TIMESTAMP, text)]
        if len(times) == 1 and not any(map(_is_wall_time, figures[: min(times[0], 1)])):
            return None  # removed while it was idle
        if times == [DURATIONS] and _lacks_only_its_start(figures):
            figures.insert(DURATIONS, "undefined")
        if len(times) > 1 and times[-1] <= DURATIONS:
            raise Malformed("The record lacks its owner, or a figure before its start time.")
        if len(figures) < DURATIONS + 2:
            raise _wrong_width(record)
        wall, user_cpu, system_cpu, start, end, *rest = (
            "0" if figure in UNDEFINED else figure for figure in figures
        )
        real, virtual, processors, factor = _after_end(rest, record)
        start_time = whole_number("The start time", start)
        if not start_time and not _is_wall_time(wall):
            return None
        end_time = whole_number("The end time", end)
        wall_duration = rounded(number("The wall time", wall))
        start_time = start_time or end_time - wall_duration
        return LoggedJob(
            job_id=job_id,
            array_index=0,
            submit_time=start_time,
            start_time=start_time,
            end_time=end_time,
            wall_duration=wall_duration,
            cpu_duration=rounded(
                number("The user CPU", user_cpu), number("The system CPU", system_cpu)
            ),
            processors=whole_number("RequestCpus", processors) or 1,
            node_count=0,
            memory_real=memory(real),
            memory_virtual=memory(virtual),
            account=_account(owner, factor),
        )

    def usual_columns(self, fields: Fields) -> Columns:
        start, processors, virtual = map(fields.whole, ("start", "processors", "virtual"))
        fields.decline(~fields.has("factor") & (processors == 1) & (virtual <= MOST_CORES))
        return filled(
            LoggedJob,
            job_id=fields.texts("job_id"),
            submit_time=start,
            start_time=start,
            end_time=fields.whole("end"),
            wall_duration=fields.numbers("wall").round(),
            cpu_duration=(fields.numbers("user_cpu") + fields.numbers("system_cpu")).round(),
            processors=processors,
            memory_real=fields.whole("real"),
            memory_virtual=virtual,
            account=fields.each(_account, "user", "factor"),
        )

    def mistaken_for(self, lines: Sequence[str]) -> str:
        if is_of_a_startd(lines):
            return f"This is {STARTD_HISTORY}. {self.advice}"
        return super().mistaken_for(lines)

    def is_whole(self, record: str) -> bool:
        if is_history(record.encode()):
            return self._history.is_whole(record)
        bars = record.count("|")
        return bars > COLUMNS or (bars == COLUMNS and bool(re.search(r"\.[0-9]+\|$", record)))

    def inner_starts(self, line: str) -> Iterable[int]:
        """Find further jobs of the same schedd, the only ones whose ids show where they begin."""
        host = line.partition("#")[0]
        ends = (found.start() for found in re.finditer(AFTER_HOST, line))
        return [
            end - len(host) for end in ends if end > len(host) > 0 and line.endswith(host, 0, end)
        ]

    def last_record_start(self, data: bytes) -> int:
        if is_history(data):
            return self._history.last_record_start(data)
        return super().last_record_start(data)

    def is_whole_file(self, name: str) -> bool:
        return self._history.is_whole_file(name)

    def is_ended_by_file(self, record: bytes, sample: bytes) -> bool:
        return self._history.is_ended_by_file(record, sample)

    def sections(self, data: bytes | memoryview) -> Sequence[tuple[int, Reader]]:
        return [(0, self._history if is_history(data) else self)]

    @property
    def _history(self) -> HistoryReader:
        return HistoryReader(self.zone, self.submit_host)


def _columns(record: str) -> list[str]:
    columns = [column.strip() for column in record.removesuffix("|").split("|")]
    if len(columns) < 2:
        raise _wrong_width(record)
    return columns


def _is_wall_time(wall: str) -> bool:
    return wall not in UNDEFINED and number("The wall time", wall) > 0


def _lacks_only_its_start(figures: list[str]) -> bool:
    """Tell whether a line's one time is its end. A 0 after it could be the end instead."""
    is_sound = all(re.fullmatch(NUMBER, figure) for figure in figures)
    return is_sound and figures[DURATIONS + 1 : DURATIONS + 2] != ["0"]


def _after_end(figures: list[str], record: str) -> tuple[str, str, str, str]:
    """Tell which of ResidentSetSize, ImageSize, RequestCpus and the factor these are."""
    match figures:
        case [real, virtual, processors, factor]:
            return real, virtual, processors, factor
        case [first, second, last] if "." in last or (last == "1" and _are_cores(second, first)):
            return "0", first, second, last
        case [real, virtual, processors]:
            return real, virtual, processors, "0"
        case [virtual, processors] if record.endswith("|") and _are_cores(processors, virtual):
            return "0", virtual, processors, "0"
    raise _wrong_width(record)


def _are_cores(figure: str, image_size: str) -> bool:
    """Tell whether a figure is a count of cores. An undefined one, 0 here, kept its column."""
    return bool(re.fullmatch(WHOLE, figure)) and 0 < int(figure) < min(
        MOST_CORES + 1, memory(image_size)
    )


def _wrong_width(record: str) -> Malformed:
    columns = record.removesuffix("|").count("|") + 1
    return Malformed(f"The record has {columns} columns, not {COLUMNS} or {COLUMNS + 1}.")


def _account(owner: str, factor: str) -> BatchAccount:
    return batch_account(
        owner, "", host_factor=number("The factor", factor or "0"), lacks_submit_times=True
    )
