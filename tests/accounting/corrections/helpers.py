import io
import json
from datetime import UTC, date, datetime, timedelta
from itertools import count

from django.conf import settings
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from accounting.corrections.retention import prune_site
from accounting.models import CeRecord, Job, LogSource, Month, PublishingSettings, Retention
from tests.accounting.ingest.helpers import summarised_totals

FIRST_OF_OCTOBER = date(2025, 10, 1)


class Killed(BaseException):
    pass


def kill_at(step):
    """A progress callback that ends the work at its nth call."""
    calls = count()

    def progress(done, total):
        if next(calls) == step:
            raise Killed

    return progress


def command(*words):
    """Give what a command prints, as JSON if it is that, and what it warns of."""
    output, warnings = io.StringIO(), io.StringIO()
    call_command(*map(str, words), stdout=output, stderr=warnings)
    text = output.getvalue()
    return json.loads(text) if text.startswith("{") else text, warnings.getvalue()


def add_source(site, name, **fields):
    folder = settings.DATA_DIR / "logs" / site.name / name
    folder.mkdir(parents=True)
    source = LogSource.objects.create(site=site, name=name, paths=str(folder), **fields)
    return source, folder


def sacct(job_id, end, start=None, elapsed="01:00:00", user="atlas001", cores=1):
    start = start or f"{datetime.fromisoformat(end) - timedelta(hours=1):%Y-%m-%dT%H:%M:%S}"
    return (
        f"{job_id}|job|{user}|g|{start}|{end}|{elapsed}|00:10:00|grid|{cores}|1|wn1|||COMPLETED\n"
    )


def submitted(job_id, end, vo="atlas"):
    """The CE record of a job of `sacct`, logged two hours before its end."""
    logged = datetime.fromisoformat(end) - timedelta(hours=2)
    return (
        f'"timestamp={logged}" "userDN=/CN=pilot" "userFQAN=/{vo}" "ceID=ce.example.org:9619/c" '
        f'"jobID=CE{job_id}" "lrmsID={job_id}" "localUser=atlas001"\n'
    )


def freeze(site, label):
    """Have retention freeze the months up to this one, and no later."""
    PublishingSettings.objects.update_or_create(site=site, defaults={"enabled": False})
    (year, month), today = map(int, label.split("-")), timezone.now()
    kept = (today.year - year) * 12 + today.month - month - 1
    prune_site(Retention.objects.create(site=site, months=kept))


def page(name, *args):
    return reverse(f"admin:accounting_{name}", args=args)


def epoch(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


def october():
    return Month.objects.get(month=FIRST_OF_OCTOBER)


def everything():
    """All that is stored of the jobs, less the ids that depend on the order of storing."""
    jobs = [
        (job.record, job.cluster, job.node, job.submit_time, job.account.logged)
        for job in Job.objects.select_related("site", "account", "identity")
    ]
    records = CeRecord.objects.values_list("job_id", "timestamp", "cluster", "identity__dn")
    return sorted(map(repr, jobs)), sorted(records), summarised_totals()
