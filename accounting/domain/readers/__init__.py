"""A reader for each batch system's log. CE records, which `ce` reads, may be in any of them."""

from accounting.domain.readers.base import Reader
from accounting.domain.readers.htcondor import HTCondorReader
from accounting.domain.readers.lsf import LsfReader
from accounting.domain.readers.pbs import PbsReader
from accounting.domain.readers.sge import GridEngineReader
from accounting.domain.readers.slurm import SlurmReader

READERS: dict[str, type[Reader]] = {
    "lsf": LsfReader,
    "slurm": SlurmReader,
    "htcondor": HTCondorReader,
    "pbs": PbsReader,
    "sge": GridEngineReader,
}
