"""Every kind and version of APEL message, and how records are packed into them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from accounting.apel.domain import car
from accounting.apel.domain.rows import FIELDS, NORMALISED_DURATIONS, Kind, Row
from accounting.domain.records import BenchmarkType, ServiceLevel
from portal.core.errors import Refusal

MAX_RECORDS = 1000
# The broker takes 1 MB. Signing adds a byte a line and a certificate; base64 then adds a third.
MAX_BYTES = 650_000


class Message(NamedTuple):
    kind: Kind
    records: int
    text: str


@dataclass(frozen=True)
class Format:
    kind: Kind
    version: str
    title: str = ""

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.version}"

    def carries(self, service_level: ServiceLevel) -> bool:
        return self.carries_type(service_level.type)

    def carries_type(self, benchmark: BenchmarkType) -> bool:
        """Normalised v0.3 names no benchmark, and the server takes its figures for HEPSPEC."""
        return benchmark is not BenchmarkType.HEPSCORE23 or self != NORMALISED_V03

    def messages(self, rows: Iterable[Row], created: datetime) -> Iterator[Message]:
        """Pack rows, which have been through `wire`, into as few messages as the limits allow."""
        if self == JOBS_CAR:
            opening, closing = car.OPENING, car.CLOSING
            records = (car.usage_record(row, created) for row in rows)
        else:
            opening, closing = f"{self.title}: {self.version}\n", ""
            records = (self._record(row) for row in rows)
        for batch in _batches(records, MAX_BYTES - len(opening + closing)):
            yield Message(self.kind, len(batch), "".join((opening, *batch, closing)))

    def _record(self, row: Row) -> str:
        values = dict(row)
        if self.version == "v0.4":
            benchmark = values.pop("ServiceLevelType")
            for field in ("ServiceLevel", *NORMALISED_DURATIONS):
                if values.get(field) is not None:
                    values[field] = f"{{{benchmark}: {values[field]}}}"
        elif self.kind is Kind.NORMALISED:
            del values["ServiceLevelType"]
        fields = FIELDS[self.kind]
        lines = [f"{name}: {value}\n" for name in fields if (value := values.get(name)) is not None]
        return "".join(lines) + "%%\n"


NORMALISED_V04 = Format(Kind.NORMALISED, "v0.4", "APEL-normalised-summary-message")
NORMALISED_V03 = Format(Kind.NORMALISED, "v0.3", "APEL-summary-job-message")
SUMMARIES_V04 = Format(Kind.SUMMARIES, "v0.4", "APEL-summary-job-message")
SUMMARIES_V02 = Format(Kind.SUMMARIES, "v0.2", "APEL-summary-job-message")
JOBS_V04 = Format(Kind.JOBS, "v0.4", "APEL-individual-job-message")
JOBS_V03 = Format(Kind.JOBS, "v0.3", "APEL-individual-job-message")
JOBS_CAR = Format(Kind.JOBS, "car")
SYNC = Format(Kind.SYNC, "v0.1", "APEL-sync-message")

# By name, with each kind's newest version first.
FORMATS = {
    each.name: each
    for each in (
        *(NORMALISED_V04, NORMALISED_V03, SUMMARIES_V04, SUMMARIES_V02),
        *(JOBS_V04, JOBS_V03, JOBS_CAR, SYNC),
    )
}


def find_format(kind: Kind, version: str | None) -> Format:
    """With no version, the newest."""
    versions = {each.version: each for each in FORMATS.values() if each.kind is kind}
    if version and version not in versions:
        raise Refusal(f"There is no version {version} of {kind}. Use {' or '.join(versions)}.")
    return versions[version or next(iter(versions))]


def _batches(records: Iterable[str], room: int) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for record in records:
        if len(batch) == MAX_RECORDS or size + len(record) > room:
            yield batch
            batch, size = [], 0
        batch.append(record)
        size += len(record)
    if batch:
        yield batch
