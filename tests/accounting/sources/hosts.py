"""A shipper's host, with Django's test client in place of the network."""

import gzip
import json
import re
import urllib.error
from io import BytesIO

from rest_framework.test import APIClient

from accounting.domain.entries import LoggedJob
from accounting.ingest.runs import read_source
from accounting.models import Job, LogFile, LogSource, RejectedRecord
from accounting.sources.shipper import script
from portal.core.models import Site

SHIPPERS = "/api/v1/accounting/shippers/"


class Host:
    """A batch server with a shipper."""

    script = script

    def __init__(self, api, source, folder):
        self.source, self.folder, self.sent = source, folder / "logs", []
        self.folder.mkdir(exist_ok=True)
        fields = {"source": source.pk, "host": "batch.example.org", "paths": str(self.folder)}
        lines = api.post(SHIPPERS, fields, secure=True).json()["install"]
        self.settings = json.loads(re.search(r"^\{.*", lines, re.MULTILINE)[0])
        self.settings_file = folder / "settings.json"
        self.client = APIClient(headers={"Authorization": f"Bearer {self.settings['token']}"})

    def ship(self, **changes):
        self.sent.clear()
        self.settings_file.write_text(json.dumps(self.settings | changes))
        return self.script.main([str(self.settings_file)])

    def open(self, request, timeout):
        self.sent += [gzip.decompress(request.data)] if "?" in request.selector else []
        reply = APIClient().generic(
            request.get_method(),
            request.selector,
            request.data or b"",
            request.get_header("Content-type"),
            headers={"Authorization": request.get_header("Authorization")},
        )
        if reply.status_code >= 300:
            raise urllib.error.HTTPError("", reply.status_code, "", {}, BytesIO(reply.content))
        return BytesIO(reply.content)

    def reads(self, log_format):
        LogSource.objects.update(format=log_format)


class BothWays:
    """Has the same files shipped and read locally, and fails unless the two give the same."""

    def __init__(self, host):
        self.host, self.folder = host, host.folder
        site = Site.objects.create(name="LOCAL-SITE")
        self.local = LogSource.objects.create(site=site, name="Here", paths=str(host.folder))

    def read(self):
        """Give what could not be read."""
        self.local.refresh_from_db()
        errors = read_source(self.local).errors
        assert sorted((self.host.ship() or "").splitlines()) == sorted(errors)
        assert _stored(self.host.source) == _stored(self.local)
        return errors

    @property
    def jobs(self):
        jobs = Job.objects.filter(site=self.local.site)
        return sorted(jobs.values_list("job_id", "end_time", "wall_duration", "cpu_duration"))

    @property
    def reasons(self):
        rejected = RejectedRecord.objects.filter(file__source=self.local)
        return list(rejected.values_list("reason", flat=True))

    def rows_of(self, path):
        return LogFile.objects.filter(path__endswith=str(path))


def _stored(source):
    figures = [name for name in LoggedJob._fields if name not in ("account", "identity")]
    jobs = Job.objects.filter(site=source.site)
    counts = ("read", "stored", "duplicates", "skipped", "rejected", "lines", "bytes_waiting")
    rejected = RejectedRecord.objects.filter(file__source=source)
    return {
        "jobs": sorted(jobs.values_list(*figures, "account__user", "account__queue")),
        "files": sorted(source.files.values_list(*counts)),
        "rejected": sorted(rejected.values_list("line", "text", "reason")),
    }
