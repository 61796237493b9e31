"""Adding up an assessed sheet into its day's usage."""

from typing import Any

import numpy as np

from accounting.domain.columns import Column, Columns, objects
from accounting.domain.grouping import Facts, Numbering, added_up
from accounting.domain.limits import MAX_GPUS, MAX_USED_SECONDS
from accounting.summaries.assessing import Assessor, Verdict
from accounting.summaries.sheets import NO_WAIT, Sheet

# What a row of usage is filed under, beside its cluster and its processors.
HEADING: dict[str, type] = {
    "source_id": int,
    **dict.fromkeys(("submit_host", "infrastructure", "vo", "role", "queue"), object),
    **dict.fromkeys(("benchmark_type", "benchmark", "node_kind"), object),
    "watts_per_core": float,  # NaN where there is no rating
    "watts_per_gpu": float,
}
NO_POWER = ("", None, None)
# The level is a fraction, so that work is rounded only once.
OF_A_VERDICT = {"heading": int, "level": float, "per": float, "has_waits": bool}


class UsageTotals:
    def __init__(self, assessor: Assessor) -> None:
        self._headings = Numbering[tuple[Any, ...]]()
        self._of_verdicts = Facts(assessor.verdicts, self._facts_of, OF_A_VERDICT)
        self._of_headings = Facts(self._headings, tuple, HEADING)

    def of(self, sheet: Sheet) -> Columns:
        """Give the columns of `DailyUsage`, but for the site and the day. NULL is masked."""
        sums = _added_up(_amounts(sheet), "verdict")
        facts = self._of_verdicts.of(sums.pop("verdict"))
        sums["heading"] = facts["heading"]
        core_seconds = sums["wall_seconds"] * sums["processors"].astype(float)
        sums["work"] = core_seconds * facts["level"] / facts["per"]
        for name in ("jobs_with_wait", "wait_seconds"):
            sums[name] *= facts["has_waits"]
        usage = _added_up(sums, "heading")
        usage |= self._of_headings.of(usage.pop("heading"))
        usage["source_id"] = np.ma.masked_equal(usage["source_id"], 0)
        usage["cluster"] = objects(sheet.clusters)[usage["cluster"]]
        usage["core_seconds"] = _product(usage["wall_seconds"], usage["processors"])
        with_memory = usage.pop("wall_with_memory")
        usage["core_seconds_with_memory"] = _product(with_memory, usage["processors"])
        return _with_energy(usage)

    def _facts_of(self, verdict: Verdict) -> tuple[Any, ...]:
        origin, *owner, rating, power = verdict
        unit, level = rating.level.normalised() if rating.level else ("", 0)
        heading = (
            *(origin.source_id or 0, *owner, origin.workplace.queue, str(unit), rating.name),
            *((power.node_kind, power.watts_per_core, power.watts_per_gpu) if power else NO_POWER),
        )
        has_waits = not origin.lacks_submit_times
        return self._headings.number(heading), *level.as_integer_ratio(), has_waits


def _amounts(sheet: Sheet) -> Columns:
    jobs = sheet.jobs
    wall, gpus, has_wait = jobs["wall_duration"], jobs["gpus"], jobs["wait"] != NO_WAIT
    # Earlier releases stored jobs that are now rejected, and whose product no column can hold.
    is_believed = (gpus <= MAX_GPUS) & (wall <= MAX_USED_SECONDS // np.maximum(gpus, 1))
    return {
        **{name: jobs[name] for name in ("verdict", "cluster", "processors")},
        "jobs": np.ones(sheet.size, np.int64),
        "wall_seconds": wall,
        "longest_wall_seconds": wall,
        "cpu_seconds": jobs["cpu_duration"],
        "gpu_seconds": wall * (gpus * is_believed),
        "gpu_jobs": (gpus > 0).astype(np.int64),
        "jobs_with_wait": has_wait.astype(np.int64),
        "wait_seconds": jobs["wait"] * has_wait,
        "wall_with_memory": wall * (jobs["memory_real"] > 0),
        "memory_kb_seconds": wall * jobs["memory_real"].astype(float),
    }


def _added_up(amounts: Columns, kind: str) -> Columns:
    return added_up(amounts, (kind, "cluster", "processors"), longest_wall_seconds=np.maximum)


def _with_energy(usage: Columns) -> Columns:
    per_core, per_gpu, gpu_jobs = map(usage.pop, ("watts_per_core", "watts_per_gpu", "gpu_jobs"))
    watt_seconds = usage["core_seconds"] * per_core + usage["gpu_seconds"] * np.nan_to_num(per_gpu)
    return usage | {
        "jobs_with_power": (usage["jobs"] - gpu_jobs * np.isnan(per_gpu)) * ~np.isnan(per_core),
        "watt_seconds": np.ma.masked_invalid(watt_seconds),
    }


def _product(seconds: Column, processors: Column) -> Column:
    if (seconds * processors.astype(float) >= 2.0**63).any():  # NumPy would wrap around
        raise OverflowError("A day's jobs have more core-seconds than can be stored.")
    return seconds * processors
