"""A model of APEL's server, version 2.5.0: what it ends up with, given the messages in order.

It replaces records by key and deletes none. That holds too for the summaries that it makes of job
records: one whose jobs have all moved to other keys stays, and is counted.
"""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple
from xml.etree import ElementTree

CAR = "{http://eu-emi.eu/namespaces/2012/11/computerecord}"
SI2K_PER_HEPSPEC = 250


class Key(NamedTuple):
    """Of a summary. Text is compared without regard to case."""

    site: str
    month: str
    user: str
    owner: tuple
    submit_host: str
    infrastructure: str
    benchmark: str
    level: Decimal
    node_count: int
    processors: int


class ApelServer:
    def __init__(self):
        self.jobs = {}  # by site, id and end time: the job's summary key and wall time
        self.summaries = {}
        self._received = set()  # the keys of the summaries that came as such
        self.sync = {}

    def drain(self, outbox_folder):
        """Take the messages in the order of their names, as SSM does."""
        for path in sorted(outbox_folder.glob("*/*")):
            self.load(path.read_text())
            path.unlink()

    def load(self, text):
        """Take one message. The summariser runs after each, which is the worst case."""
        is_car = text.startswith("<?xml")
        for record in _car_records(text) if is_car else _records(text):
            site = record["Site"].lower()
            if "LocalJobId" in record:
                identity = site, record["LocalJobId"].lower(), int(record["EndTime"])
                self.jobs[identity] = _key(record), int(record["WallDuration"])
            elif "WallDuration" in record:
                self._replace_summary(record)
            else:
                host = record["SubmitHost"].lower()
                self.sync[site, _month(record), host] = int(record["NumberOfJobs"])
        self._summarise_jobs()

    def totals(self, site, month=None):
        """NumberOfJobs, WallDuration and NormalisedWallDuration, of a month (YYYY-MM) or of all."""
        found = Counter()
        for key, amounts in self.summaries.items():
            if key.site == site.lower() and month in (None, key.month):
                found.update(amounts)
        return found

    def synced_jobs(self, site, month):
        return sum(jobs for key, jobs in self.sync.items() if key[:2] == (site.lower(), month))

    def clear(self, site, month):
        """What APEL's staff do when a ticket asks them to."""
        place = site.lower(), month
        self.jobs = {name: job for name, job in self.jobs.items() if job[0][:2] != place}
        self.summaries = {key: sums for key, sums in self.summaries.items() if key[:2] != place}
        self._received &= self.summaries.keys()
        self.sync = {key: jobs for key, jobs in self.sync.items() if key[:2] != place}

    def _replace_summary(self, record):
        key, wall = _key(record), int(record["WallDuration"])
        amounts = _amounts(key, int(record["NumberOfJobs"]), wall)
        if "NormalisedWallDuration" in record:
            amounts["NormalisedWallDuration"] = int(_typed(record["NormalisedWallDuration"])[1])
        self.summaries[key] = amounts
        self._received.add(key)

    def _summarise_jobs(self):
        walls = defaultdict(list)
        for key, wall in self.jobs.values():
            walls[key].append(wall)
        for key in walls.keys() - self._received:
            self.summaries[key] = _amounts(key, len(walls[key]), sum(walls[key]))


def _records(text):
    assert text.endswith("%%\n"), "The message is cut short."
    for block in text.partition("\n")[2].split("%%\n")[:-1]:
        yield dict(line.split(": ", 1) for line in block.splitlines())


def _car_records(text):
    for usage in ElementTree.fromstring(text):
        record = {}
        for element in usage.iter():
            name, kind = element.tag.removeprefix(CAR), element.get(f"{CAR}type")
            if name == "Infrastructure":
                record["InfrastructureType"] = kind
            elif name == "ServiceLevel":
                record["ServiceLevelType"] = kind
            record[kind if name == "GroupAttribute" else name] = element.text
        yield record | {
            "EndTime": datetime.fromisoformat(record["EndTime"]).timestamp(),
            "WallDuration": record["WallDuration"].strip("PTS"),
        }


def _key(record):
    benchmark, level = _typed(record.get("ServiceLevel", "0"))
    benchmark = benchmark or _typed(record.get("NormalisedWallDuration", ""))[0]
    return Key(
        site=record["Site"].lower(),
        month=_month(record),
        user=record.get("GlobalUserName", "").lower(),
        owner=_owner(record),
        submit_host=record.get("SubmitHost", "").lower(),
        infrastructure=record.get("InfrastructureType") or record["Infrastructure"],
        benchmark=(benchmark or record.get("ServiceLevelType", "HEPSPEC")).lower(),
        level=Decimal(level).quantize(Decimal("0.001"), ROUND_HALF_UP),
        node_count=int(record.get("NodeCount", 0)),
        processors=int(record.get("Processors", 0)),
    )


def _owner(record):
    """The VO, group and role. A job record's come from its FQAN, whatever else it says."""
    fqan = record.get("FQAN", "").lower().partition(";")[0]
    if not fqan:
        return tuple(record.get(name, "").lower() for name in ("VO", "VOGroup", "VORole"))
    if not fqan.startswith("/"):
        return fqan, "", ""
    group, marker, rest = fqan.partition("/role=")
    return fqan.split("/")[1], group.rstrip("/"), marker[1:] + rest.partition("/")[0]


def _month(record):
    if "EndTime" in record:
        return f"{datetime.fromtimestamp(int(record['EndTime']), UTC):%Y-%m}"
    return f"{record['Year']}-{record['Month']:0>2}"


def _typed(value):
    """The benchmark and the figure of "{HEPSPEC: 10}"; no benchmark for "10"."""
    benchmark, _, figure = value.strip("{}").rpartition(": ")
    return benchmark, figure


def _amounts(key, jobs, wall):
    work = wall * key.level / (SI2K_PER_HEPSPEC if key.benchmark == "si2k" else 1)
    return {
        "NumberOfJobs": jobs,
        "WallDuration": wall,
        "NormalisedWallDuration": int(work.to_integral_value(ROUND_HALF_UP)),
    }
