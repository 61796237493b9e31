"""HTCondor's PER_JOB_HISTORY_DIR, which holds a small file for each job.

A folder is read as one log, from a bookmark. So a file that has been read is not opened again, and
has no row of its own.
"""

import time
from collections.abc import Generator
from contextlib import closing
from functools import partial
from pathlib import Path

from accounting.models import LogFile
from accounting.sources.base import Delivery, Feed, noting_errors, reader_for
from accounting.sources.bookmarks import bookmarked_file, deliveries_of
from accounting.sources.files.parallel import parse_all
from accounting.sources.files.paths import JobFiles
from accounting.sources.readers.chunks import Chunk, parse_chunk
from accounting.sources.shipper.script import job_file_batches


def job_file_deliveries(feed: Feed, job_files: JobFiles) -> Generator[Delivery, None, None]:
    parse = partial(parse_chunk, reader_for(feed.source), int(time.time()))
    for folder, names in job_files.items():
        file = bookmarked_file(feed.source, LogFile.Kind.JOB_FOLDER, folder)
        batches = job_file_batches(Path(folder), names, {} if feed.replace else file.bookmark)
        chunks = ((batch, Chunk(batch.records)) for batch in batches)
        with noting_errors(feed.errors, folder), closing(parse_all(parse, chunks)) as parsed:
            yield from deliveries_of(file, parsed)
