"""Reads a file of summaries: APEL messages of any version, or a table under APEL's column names."""

import re
from collections.abc import Iterator

from accounting.reported.domain.fields import Reported
from accounting.reported.domain.messages import message_summaries
from accounting.reported.domain.tables import table_summaries
from accounting.reported.domain.text import BadLine, lines_of
from portal.core.errors import Refusal

MESSAGE_START = re.compile(rb"(?:\xef\xbb\xbf)?(?>\s*)(APEL-|<)", re.IGNORECASE)


def read_summaries(name: str, content: bytes) -> Iterator[Reported]:
    """Give a file's summaries in order, and pass over the sync messages among them."""
    if b"\0" in content:
        raise Refusal(f"{name}: not a text file in UTF-8. Unpack it, or save it as CSV in UTF-8.")
    read = message_summaries if MESSAGE_START.match(content) else table_summaries
    try:
        yield from read(lines_of(content))
    except BadLine as fault:
        raise Refusal(f"{name}, line {fault.number}: {fault.cause}") from None
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from None
