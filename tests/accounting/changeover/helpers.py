import json
from itertools import count
from pathlib import Path

from accounting.ingest.runs import read_source
from tests.accounting.corrections.helpers import add_source, epoch

OLD, NEW = "old.example.org", "new.example.org"
MARCH, APRIL = "2025-03-11T10:00:00", "2025-04-11T10:00:00"
_ids = count(1)


def log_jobs(source, ce, *ends, fqan="/atlas"):
    """Append jobs to a source of job records. With no CE, they are local."""
    grid = {"SubmitHost": f"{ce}:9619/c", "FQAN": fqan} if ce else {}
    with Path(source.paths, "jobs.jsonl").open("a") as log:
        for end in ends:
            job = {"LocalJobId": str(next(_ids)), "EndTime": epoch(end), "WallDuration": 3600}
            log.write(json.dumps(job | {"CpuDuration": 3000} | grid) + "\n")


def source_with_jobs(site, name, ce, *ends, **options):
    source, _ = add_source(site, name, format="records")
    log_jobs(source, ce, *ends, **options)
    read_source(source)
    return source
