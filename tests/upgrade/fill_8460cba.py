"""Run in the shell of release 8460cba: fills its portal with something of everything."""

import time
from pathlib import Path
from random import Random

from django.core.management import call_command

from accounting.domain.sample_logs import draw_jobs, write_logs
from accounting.models import Broker, OutboxMessage, PublishingSettings, Retention
from accounting.services.ingest import read_source
from accounting.services.retention import apply_retention
from cloudsched.models import Cloud
from portal.console.demo import accounting as demo
from portal.console.demo.example import load_example
from portal.console.services.findings import refresh_findings
from portal.core.files import data_folder
from portal.core.models import Site, User

DAY = 86_400
SACCT = (
    "{0}|run|atlas001|atlas|2026-03-11T10:00:00|2026-03-11T11:00:0{0}|01:00:00|00:50:00|grid|1|1|"
    "wn1|||COMPLETED\n"
)


def add_site(name, log_format, time_zone="UTC", **publishing):
    site = Site.objects.create(name=name)
    site.benchmarks.create(type="HEPSPEC", level=10)
    PublishingSettings.objects.create(site=site, **publishing)
    folder = data_folder("logs") / name
    folder.mkdir()
    source = site.log_sources.create(
        name="farm", format=log_format, paths=str(folder), time_zone=time_zone
    )
    return source, folder


call_command("migrate", verbosity=0)
demo.JOBS_A_DAY = 20
load_example()

now = int(time.time())
source, folder = add_site("AS-JOB-RECORDS", "lsf", message_format="jobs-v0.4")
write_logs(folder, draw_jobs(Random(1), 200, range(now - 50 * DAY, now - 3 * DAY)))
(folder / "broken").write_text('"JOB_FINISH" "9.13" "torn"\n')
read_source(source)

source, folder = add_site("SLURM", "slurm", "Europe/Zurich", send_local_jobs=True)
(folder / "sacct").write_text("".join(map(SACCT.format, (1, 2, 3))))
read_source(source)

source, folder = add_site("PRUNED", "lsf", message_format="summaries-v0.2")
write_logs(folder, draw_jobs(Random(2), 200, range(now - 150 * DAY, now - 3 * DAY)))
read_source(source)
call_command("accounting_publish")
apply_retention(Retention.objects.create(site=source.site, months=2))

Broker.objects.create(
    host="127.0.0.1", enabled=False, certificate=Path("host.pem").read_text(), token="hunter2"
)
Cloud.objects.update(password="hunter2")
source.site.operators.add(User.objects.create_user("pilot", is_limited=True))
call_command("token_create", "pilot")
call_command("accounting_publish")
for site in Site.objects.all():  # SSM takes its first message, unknown to the portal
    for message in OutboxMessage.objects.filter(publication__month__site=site).order_by("pk")[:1]:
        (data_folder("apel") / "outgoing" / message.name).unlink()
refresh_findings()
