"""Run in a portal's shell: gives every table a row, with the values that are hard to carry over."""

import json
from datetime import date
from pathlib import Path

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Permission
from django.core.management import call_command

from accounting.models import Broker, Job, Upload
from accounting.models.sent_jobs import HeldMonth
from crr.services.importing import import_file
from crr.services.sources import Source
from portal.console.services.findings import refresh_findings
from portal.core.models import Role, Site, User
from portal.federations.models import CollectedCrr, CollectedSite, CollectedUsage
from tests.console import world
from tests.system.examples import CRR_FILE

AWKWARD = "tab\t, 'quote', \\N, 100%s, Genève 🙂"

site, group = world.build("EXAMPLE-SITE")
Site.objects.update(description=AWKWARD)
group.clouds.update(name="north")
import_file(Source("crr.json", CRR_FILE.read_bytes()))
Job.objects.filter(pk=Job.objects.earliest("pk").pk).update(job_id="\t\r\n\\N 🙂")

user = User.objects.create_user("pilot", password="correct horse", is_limited=True)
user.groups.add(Role.objects.get(name="accountant"))
user.user_permissions.add(Permission.objects.get(codename="view_site"))
site.operators.add(user)
group.operators.add(user)
call_command("token_create", "pilot")
LogEntry.objects.log_actions(user.pk, [site], CHANGE)

Broker.objects.create(
    host="127.0.0.1", enabled=False, certificate=Path("host.pem").read_text(), token=world.SECRET
)
month = site.months.latest("month")
month.sent_jobs.create(day=month.month, marks=bytes(range(256)))
HeldMonth.objects.create(month=month, site_names=[AWKWARD])

site.log_sources.first().clock_offsets.create(day=month.month, time=2**33, seconds=-3600)

collected = CollectedSite.objects.get()
CollectedCrr.objects.create(site=collected, versions=json.dumps({}), capacity_hs06=1e-7)
CollectedUsage.objects.create(site=collected).work.create(
    month=date(2026, 1, 1), delivered_hours=1 / 3, reported_hours=0, jobs_without_benchmark=2**40
)
refresh_findings()

Upload.objects.update(file_name="1-1_0-lsb.acct")
Upload.objects.get().path.write_text("waiting")
site.forgettings.get().copy_path.write_text("saved")
