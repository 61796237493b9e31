import io
import json
from collections import Counter
from datetime import date

from django.conf import settings
from django.core.management import call_command

from accounting.apel.transport.outbox import Outbox
from accounting.models import Month, PublishingSettings
from tests.accounting.ingest.helpers import ingest
from tests.accounting.publishing.samples import read_message
from tests.apel_server import ApelServer
from tests.sample_logs import write_logs

SUMS = ("NumberOfJobs", "WallDuration", "CpuDuration")
NORMALISED_SUMS = ("NormalisedWallDuration", "NormalisedCpuDuration")


def load(*jobs, benchmark="HEPscore23=10"):
    """Append jobs to the site's logs and read them. Gives their true totals."""
    logs = settings.DATA_DIR / "logs"
    totals = write_logs(logs, jobs)
    ingest(*(("--benchmark", benchmark) if benchmark else ()), str(logs))
    return totals


def run(command, *arguments):
    output = io.StringIO()
    call_command(command, *arguments, stdout=output, stderr=io.StringIO())
    return output.getvalue()


def pending():
    return json.loads(run("accounting_pending", "--format=json"))


def choose(site, **choices):
    """Change the site's settings. A site that had none publishes every month."""
    from_the_start = {"first_month": date(2000, 1, 1)} | choices
    PublishingSettings.objects.update_or_create(
        site=site, defaults=choices, create_defaults=from_the_start
    )
    return site


def october():
    return Month.objects.get(month=date(2025, 10, 1), site__name="EXAMPLE-SITE")


def outbox_texts():
    outbox = Outbox()
    return [outbox.read(name).decode() for name in outbox.names()]


class Apel(ApelServer):
    def take_outbox(self):
        self.drain(Outbox().folder)


class Server:
    """Keeps each record as it was written: a table for each header, replaced by key."""

    def __init__(self):
        self.tables = {}

    def load(self, text):
        assert text.endswith("%%\n")
        header, records = read_message(text)
        for record in records:
            self.tables.setdefault(header, {})[self._key(record)] = record
        return [] if "sync" in header else records

    def drain(self):
        """Empty the outbox as SSM would. Gives the records taken, other than sync records."""
        outbox = Outbox()
        records = [record for text in outbox_texts() for record in self.load(text)]
        for name in outbox.names():
            outbox.remove(name)
        return records

    def records(self, *, sync=False):
        tables = (table for header, table in self.tables.items() if ("sync" in header) == sync)
        return [record for table in tables for record in table.values()]

    def jobs(self, by="VO"):
        """The job counts, once the sync records are seen to agree."""
        counts = Counter()
        for record in self.records():
            counts[record.get(by)] += int(record.get("NumberOfJobs", 1))
        assert counts.total() == sum(int(row["NumberOfJobs"]) for row in self.records(sync=True))
        return +counts

    @staticmethod
    def _key(record):
        if "LocalJobId" in record:
            return record["Site"], record["LocalJobId"], record["EndTime"]
        amounts = (*SUMS, *NORMALISED_SUMS, "EarliestEndTime", "LatestEndTime")
        benchmark = record.get("NormalisedWallDuration", "").rpartition(":")[0]
        return benchmark, *(value.lower() for name, value in record.items() if name not in amounts)
