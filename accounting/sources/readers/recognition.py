"""Telling whether a file is a log of the format that its source names."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable
from itertools import islice

from accounting.domain.log_formats import LOG_FORMATS
from accounting.sources.readers import READERS, Reader, ce
from accounting.sources.readers.chunks import as_text
from portal.core.errors import Refusal

LINE_START_LENGTH = 4000  # enough for any signature
# A file is given up on if this much of it has no line of the format.
MAX_LINES_SEARCHED = 100_000
MAX_BYTES_SEARCHED = 32 << 20


def lines_of(sample: bytes) -> list[str]:
    return [as_text(line)[:LINE_START_LENGTH] for line in sample.split(b"\n")]


def check_format(reader: Reader, sample: bytes, all_lines: Iterable[bytes]) -> None:
    """Raise a Refusal that names the cause. `all_lines` is read only if the sample leaves doubt."""
    lines = lines_of(sample)
    after_returns = as_text(sample).split("\r")[1:]
    if len(lines) == 1 and any(map(reader.signature.match, after_returns)):
        raise Refusal("Its lines end in carriage returns alone. Convert them to line feeds.")
    if mistake := reader.mistaken_for(lines):
        raise Refusal(mistake)
    if any(_has_shape(reader, line) for line in lines):
        reader.check_start(lines)
        return
    title = next(LOG_FORMATS[name].title for name, kind in READERS.items() if type(reader) is kind)
    for name, other in READERS.items():
        if any(map(other.signature.match, lines)):
            raise Refusal(
                f"This is a log of {LOG_FORMATS[name].title}, not {title}. "
                f"Read it with the format {name}."
            )
    if sample.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise Refusal("This is UTF-16 text. Save it as UTF-8.")
    if _is_foreign(reader, all_lines):
        raise Refusal(f"No line has the shape of the format {title}. {reader.advice}")


def _has_shape(reader: Reader, line: str) -> bool:
    return line.startswith(ce.LINE_STARTS) or reader.signature.match(line) is not None


def _is_foreign(reader: Reader, lines: Iterable[bytes]) -> bool:
    """Tell whether there is text but no record. A new log may have only comments so far."""
    has_text, searched = False, 0
    for line in islice(lines, MAX_LINES_SEARCHED):
        text = as_text(line.lstrip(b"\0")[:LINE_START_LENGTH])
        if _has_shape(reader, text):
            return False
        is_text = not text.startswith("#") and any(map(str.isalnum, text))
        has_text |= is_text and line.endswith(b"\n")
        searched += len(line) - line.count(b"\0")  # which a truncated log may start with
        if searched > MAX_BYTES_SEARCHED:
            return True
    return has_text
