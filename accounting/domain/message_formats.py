"""Every kind and version of APEL message."""

from dataclasses import dataclass
from enum import StrEnum

from accounting.domain.records import BenchmarkType
from portal.core.errors import Refusal


class Kind(StrEnum):
    JOBS = "jobs"
    SUMMARIES = "summaries"
    NORMALISED = "normalised"
    SYNC = "sync"


@dataclass(frozen=True)
class Format:
    kind: Kind
    version: str
    title: str = ""

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.version}"

    def carries(self, benchmark: BenchmarkType) -> bool:
        """Tell whether it can. Normalised v0.3 names no benchmark, and is taken for HEPSPEC."""
        return benchmark is not BenchmarkType.HEPSCORE23 or self != NORMALISED_V03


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
    """Find a format, or with no version the newest of its kind."""
    versions = {each.version: each for each in FORMATS.values() if each.kind is kind}
    if version and version not in versions:
        raise Refusal(f"There is no version {version} of {kind}. Use {' or '.join(versions)}.")
    return versions[version or next(iter(versions))]
