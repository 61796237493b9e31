"""Packing records into APEL's messages."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from accounting.apel.domain import car
from accounting.apel.domain.rows import FIELDS, NORMALISED_DURATIONS, Row
from accounting.domain.message_formats import JOBS_CAR, Format, Kind

MAX_RECORDS = 1000
# The broker takes 1 MB. Signing adds a byte a line and a certificate; base64 then adds a third.
MAX_BYTES = 650_000


class Message(NamedTuple):
    kind: Kind
    records: int
    text: str


def pack(form: Format, rows: Iterable[Row], created: datetime) -> Iterator[Message]:
    """Pack rows, which have been through `wire`, into as few messages as the limits allow."""
    if form == JOBS_CAR:
        opening, closing = car.OPENING, car.CLOSING
        records = (car.usage_record(row, created) for row in rows)
    else:
        opening, closing = f"{form.title}: {form.version}\n", ""
        records = (_record(form, row) for row in rows)
    for batch in _batches(records, MAX_BYTES - len(opening + closing)):
        yield Message(form.kind, len(batch), "".join((opening, *batch, closing)))


def _record(form: Format, row: Row) -> str:
    values = dict(row)
    if form.version == "v0.4":
        benchmark = values.pop("ServiceLevelType")
        for field in ("ServiceLevel", *NORMALISED_DURATIONS):
            if values.get(field) is not None:
                values[field] = f"{{{benchmark}: {values[field]}}}"
    elif form.kind is Kind.NORMALISED:
        del values["ServiceLevelType"]
    fields = FIELDS[form.kind]
    lines = [f"{name}: {value}\n" for name in fields if (value := values.get(name)) is not None]
    return "".join(lines) + "%%\n"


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
