"""A reader for each batch system's log. CE records, which `ce` reads, may be in any of them.

`chunks.parse_chunk` takes any of them from a chunk of a log to columns and rejections.
`base.Reader` says what each one provides.
"""

from pkgutil import resolve_name

from accounting.domain.log_formats import LOG_FORMATS
from accounting.sources.readers.base import Reader

READERS: dict[str, type[Reader]] = {
    name: resolve_name(f"{__name__}.{log_format.reader}")
    for name, log_format in LOG_FORMATS.items()
    if log_format.reader
}
