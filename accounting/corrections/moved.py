"""What a move did, or would do."""

from dataclasses import astuple, dataclass
from operator import add

from accounting.domain.counts import jobs_and_records
from accounting.models import LogSource
from portal.core.text import counted


@dataclass(frozen=True)
class Moved:
    jobs_to_zone: int = 0
    jobs_to_cluster: int = 0
    ce_records_to_cluster: int = 0
    jobs_to_site: int = 0
    ce_records_to_site: int = 0
    merged: int = 0  # jobs that were stored already where they went
    kept: int = 0  # jobs that keep their times, or a frozen month would get them

    def __add__(self, other: "Moved") -> "Moved":
        return Moved(*map(add, astuple(self), astuple(other)))

    def __bool__(self) -> bool:
        return any(astuple(self))

    def sentences(self, source: LogSource) -> list[str]:
        return [past.format(what) for what, past, _ in self._wordings(source)]

    def forecast(self, source: LogSource) -> list[str]:
        return [future.format(what) for what, _, future in self._wordings(source)]

    def _wordings(self, source: LogSource) -> list[tuple[str, str, str]]:
        """Name each kind of rows that move, with its sentence for after and for before."""
        zone, site = source.time_zone, source.site
        cluster = f"the cluster {source.cluster}" if source.cluster else "the unnamed cluster"
        wordings = [
            (
                _named(self.jobs_to_site, self.ce_records_to_site),
                f"Moved {{}} to {site}.",
                f"{{}} will move to {site}, whose benchmarks and mapping rules then apply.",
            ),
            (
                _named(self.jobs_to_zone),
                f"Moved {{}} to the time zone {zone}. "
                "A source has one zone for all its logs, so two zones need two sources.",
                f"The times of {{}} are taken to be in {zone}. "
                "Some may come to lie in another month.",
            ),
            (
                _named(self.jobs_to_cluster, self.ce_records_to_cluster),
                f"Moved {{}} to {cluster}. Two clusters need two sources.",
                f"{{}} will move to {cluster}. "
                "A job is a grid job only if its CE record is there too.",
            ),
            (
                _named(self.merged),
                "Merged {} with those that were there already.",
                "{} will be merged with those that are there already.",
            ),
            (
                _named(self.kept),
                "Kept the times of {} that would enter a frozen month.",
                "The times of {} will be kept, as they would enter a frozen month.",
            ),
        ]
        return [wording for wording in wordings if wording[0]]


def _named(jobs: int, ce_records: int | None = None) -> str:
    if not (jobs or ce_records):
        return ""
    return counted(jobs, "job") if ce_records is None else jobs_and_records(jobs, ce_records)
