"""A reader for each batch system's log. CE records, which `ce` reads, may be in any of them.

`chunks.parse_chunk` takes any of them from a chunk of a log to columns and rejections.
`base.Reader` says what each one provides.
"""

from accounting.sources.readers.base import Reader
from accounting.sources.readers.htcondor import HTCondorReader
from accounting.sources.readers.job_records import JobRecordReader
from accounting.sources.readers.lsf import LsfReader
from accounting.sources.readers.pbs import PbsReader
from accounting.sources.readers.sge import GridEngineReader
from accounting.sources.readers.slurm import SlurmReader

READERS: dict[str, type[Reader]] = {
    "lsf": LsfReader,
    "slurm": SlurmReader,
    "htcondor": HTCondorReader,
    "pbs": PbsReader,
    "sge": GridEngineReader,
    "records": JobRecordReader,
}
