"""Job records as Compute Accounting Records (CAR 1.2), APEL's XML form."""

from datetime import UTC, datetime
from functools import lru_cache
from html import escape

from accounting.apel.domain.rows import Row

NAMESPACE = "http://eu-emi.eu/namespaces/2012/11/computerecord"
OPENING = f'<?xml version="1.0"?>\n<urf:UsageRecords xmlns:urf="{NAMESPACE}">\n'
CLOSING = "</urf:UsageRecords>\n"


def usage_record(job: Row, created: datetime) -> str:
    record_id = f"{job['Site']} {job['LocalJobId']} {job['EndTime']}"
    identity = _attributes(createTime=_time(created.timestamp()), recordId=record_id)
    return "".join(
        (
            f"<urf:UsageRecord>\n<urf:RecordIdentity{identity}/>\n<urf:JobIdentity>\n",
            _element("LocalJobId", job["LocalJobId"]),
            "</urf:JobIdentity>\n<urf:UserIdentity>\n",
            _element("GlobalUserName", job["GlobalUserName"], type="opensslCompat"),
            _element("Group", job["VO"]),
            _element("GroupAttribute", job["FQAN"], type="FQAN"),
            _element("GroupAttribute", job["VOGroup"], type="vo-group"),
            _element("GroupAttribute", job["VORole"], type="vo-role"),
            _element("LocalUserId", job["LocalUserId"]),
            "</urf:UserIdentity>\n",
            _element("Status", "completed"),
            f"<urf:Infrastructure{_attributes(type=job['InfrastructureType'])}/>\n",
            _element("WallDuration", f"PT{job['WallDuration']}S"),
            _element("CpuDuration", f"PT{job['CpuDuration']}S", usageType="all"),
            _element("ServiceLevel", job["ServiceLevel"], type=job["ServiceLevelType"]),
            _element("Memory", job["MemoryReal"], type="Physical", storageUnit="KB"),
            _element("Memory", job["MemoryVirtual"], type="Shared", storageUnit="KB"),
            _element("NodeCount", job["NodeCount"]),
            _element("Processors", job["Processors"]),
            _element("EndTime", _time(job["EndTime"])),
            _element("StartTime", _time(job["StartTime"])),
            # CAR requires a machine name, and the site is the only name that the cluster has here.
            _element("MachineName", job["Site"]),
            _element("SubmitHost", job["SubmitHost"]),
            _element("Queue", job["Queue"]),
            _element("Site", job["Site"]),
            "</urf:UsageRecord>\n",
        )
    )


@lru_cache(maxsize=4096, typed=True)  # most of a job's values are those of other jobs
def _element(name: str, value: object, **attributes: str) -> str:
    """Write an element, unless it has no value or a count of zero, which means unknown."""
    if not value:
        return ""
    return f"<urf:{name}{_attributes(**attributes)}>{escape(str(value))}</urf:{name}>\n"


def _attributes(**attributes: str) -> str:
    return "".join(f' urf:{name}="{escape(value)}"' for name, value in attributes.items())


def _time(epoch: float) -> str:
    return f"{datetime.fromtimestamp(epoch, UTC):%Y-%m-%dT%H:%M:%SZ}"
