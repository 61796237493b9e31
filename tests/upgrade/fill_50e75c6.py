"""Run in the shell of release 50e75c6: fills its portal with something of everything."""

import time
from pathlib import Path
from random import Random

from django.core.management import call_command

from accounting.ingest.runs import read_source
from accounting.models import Broker, Job, OutboxMessage, PublishingSettings, Retention
from accounting.sources.sample_logs import draw_jobs, write_logs
from cloudsched.models import Cloud
from portal.console.demo import accounting as demo
from portal.console.demo.example import load_example
from portal.console.services.findings import refresh_findings
from portal.core.files import data_folder
from portal.core.models import Site, User

DAY = 86_400


def add_site(name, days, **publishing):
    """A site with an LSF farm that has run 200 jobs in so many days."""
    site, folder = Site.objects.create(name=name), data_folder("logs") / name
    site.benchmarks.create(type="HEPSPEC", level=10)
    PublishingSettings.objects.create(site=site, **publishing)
    now = int(time.time())
    write_logs(folder, draw_jobs(Random(name), 200, range(now - days * DAY, now - 3 * DAY)))
    read_source(site.log_sources.create(name="farm", paths=str(folder)))
    return site


call_command("migrate", verbosity=0)
User.objects.all().delete()  # the example is only for a portal that has no user
demo.JOBS_A_DAY = 20
load_example()  # with reported summaries, ARC, pledges, a federation and VMs

slurm = Site.objects.create(name="SLURM")
sacct = data_folder("logs") / "sacct"
sacct.write_text(
    "1|run|atlas001|atlas|2026-03-11T10:00:00|2026-03-11T11:00:00|01:00:00|00:50:00|grid|1|1|"
    "wn1|||COMPLETED\n"
)
source = slurm.log_sources.create(
    name="farm", format="slurm", paths=str(sacct), time_zone="Europe/Zurich"
)
read_source(source)
source.shippers.create(host="batch.example.org", paths="sacct", digest="dummy")

add_site("AS-JOB-RECORDS", 50, message_format="jobs-v0.4")
held = add_site("HELD", 50, message_format="jobs-v0.4")
pruned = add_site("PRUNED", 150, message_format="summaries-v0.2")
call_command("accounting_publish")
month = time.strftime("%Y-%m", time.gmtime(Job.objects.filter(site=held).latest("pk").end_time))
call_command("accounting_forget", "--site=HELD", "--source=farm", f"--month={month}")
Retention.objects.create(site=pruned, months=2)
call_command("accounting_prune", "--site=PRUNED")

Broker.objects.create(
    host="127.0.0.1", enabled=False, certificate=Path("host.pem").read_text(), token="hunter2"
)
Cloud.objects.update(password="hunter2")
User.objects.create_superuser("admin", password="correct horse")
pruned.operators.add(User.objects.create_user("pilot", is_limited=True))
call_command("token_create", "pilot")
call_command("accounting_publish")
for site in Site.objects.all():  # SSM takes its first message, unknown to the portal
    for message in OutboxMessage.objects.filter(publication__month__site=site).order_by("pk")[:1]:
        (data_folder("apel") / "outgoing" / message.name).unlink()
refresh_findings()
