"""A site and a cloud group with rows of every model, and markup in every name that can hold it."""

import io
import json
import time
from datetime import date, timedelta
from random import Random

from django.utils import timezone

from accounting.apel.publishing import publish_site
from accounting.corrections.erasing import begin_erasure, carry_out
from accounting.ingest.runs import read_source
from accounting.inventory import keeping
from accounting.models import FrozenNames, PublishingSettings, Retention, Review, Shipper
from accounting.reported.importing import import_summaries
from cloudsched.models import Group, Poll, VMLife
from crr.services import importing, publishing
from crr.services.sources import Source
from portal.console.demo.sample_logs import JobKind, Workload, draw_jobs, write_logs
from portal.console.models import CloudLink, SourceLink
from portal.core.files import data_folder
from portal.core.models import VO, Site
from portal.federations.models import Federation, Pledge
from tests.cloudsched import examples

SCRIPT = "<script>alert(1)"
SECRET = "hunter2-secret"
PERSON = "person-x"


def build(tag):
    """Every name holds `tag`, so that a page can be searched for what it must not show."""
    name = f"{tag}{SCRIPT}"
    site, group = Site.objects.create(name=tag, description=name), _cloud_group(name)
    resource, source = _resource(site, name), _log_source(site, name)
    SourceLink.objects.create(source=source, resource=resource)
    CloudLink.objects.create(resource=resource, group=group)
    vo, _ = VO.objects.get_or_create(name=SCRIPT)
    Pledge.objects.create(site=site, vo=vo, year=timezone.now().year, first_month=1, power=100)
    federation = Federation.objects.create(name=tag, description=name, is_public=True)
    federation.sites.add(site)
    federation.pledges.create(vo=vo, year=timezone.now().year, first_month=1, power=100)
    nowhere = "http://127.0.0.1:9"
    federation.collected_sites.create(
        name=f"far-{tag}", crr_url=nowhere, portal_url=nowhere, token=SECRET
    )
    return site, group


def _resource(site, name):
    resource = {
        "site": site.name,
        "comment": name,
        "assigned_vos": [name],
        "shares": {name: {"type": name}},
        "accesspoints": {name: {"endpoint_urls": [f"https://{name}"], "flavour": name}},
        name: name,
    }
    document = json.dumps({"computingresources": {name: resource}})
    importing.import_file(Source(name, document.encode()))
    publishing.ensure_published(site)
    return site.resources.get()


def _log_source(site, name):
    folder, now = data_folder("logs") / site.name, int(time.time())
    workload = Workload(
        vos={f"vo-{name}": 1},
        kinds={JobKind(f"queue-{name}"): 2, JobKind(name, through_ce=False): 1},
        ces=(name,),
    )
    write_logs(folder, draw_jobs(Random(1), 6, range(now - 600, now), workload))
    for log in folder.iterdir():
        # The generator names users after their VO.
        log.write_text(log.read_text().replace(f"vo-{name}0", f"{PERSON}-{name}0"))
    (folder / f"broken-{name}").write_text(f'"JOB_FINISH" "9.13" "{PERSON}-{name}"\n')
    site.benchmarks.create(type="HEPSPEC", level=10)
    site.mapping_rules.create(field="queue", pattern=f"no-{name}", fqan=f"/{name}")
    site.power_ratings.create(watts_per_core=5)
    site.power_ratings.create(watts_per_core=6, queue=name)
    site.energy_factors.create(pue=1.5, carbon_g_per_kwh=100)
    carry_out(*begin_erasure([site], user=f"nobody-{name}"))
    Retention.objects.create(site=site, months=24)
    PublishingSettings.objects.create(site=site, first_month=date(2000, 1, 1), exclude_vos=name)
    site.submit_host_settings.create(submit_host="held.example.org", held_back=True)
    source = site.log_sources.create(name=name, paths=str(folder))
    read_source(source)
    nodes = f"NodeName=wn-{name} CPUTot=8 State=IDLE\nPartitionName=p-{name} MaxTime=UNLIMITED"
    source.format = "slurm"  # only in this copy, and only while it takes the inventory
    keeping.keep(source, keeping.read_farm([(name, io.BytesIO(nodes.encode()))]))
    source.refresh_from_db()
    source.uploads.create(name=name, file_name=f"{source.pk}-{name}")
    Shipper.objects.create(source=source, host="ce01.example.org", paths=f"/{name}", digest=name)
    last = publish_site(site)[-1]
    Review.objects.create(publication=last, key=name, causes=[], figures=[])
    FrozenNames.objects.create(month=site.months.first(), by_pseudonym={"erased-0": PERSON})
    source.frozen_shares.create(month=site.months.first(), time_zone="UTC")
    site.months.first().late_records.create(site=site, kind="job", job_id="1", time=1)
    site.forgettings.create(source=source, source_name=name, finished_at=timezone.now())
    table = (
        "Site,Month,Year,VO,SubmitHost,WallDuration,CpuDuration,NumberOfJobs\n"
        f"{site.name},{timezone.now():%m,%Y},vo-{name},other-{name},1,1,1\n"
    )
    import_summaries([("reported.csv", io.BytesIO(table.encode()))])
    return source


def _cloud_group(name):
    flavor = {"id": name, "name": name, "cores": 1, "ram": 1000}
    cloud = examples.cloud(
        name,
        authurl=f"http://127.0.0.1:9/{name}",
        project=name,
        quota={"cores": 10},
        flavors=[flavor, flavor | {"id": "big", "name": f"big-{name}", "cores": 64}],
        vms=[{"id": name, "name": name, "flavor": name, "state": "idle", "since": 1}],
    )
    job = {"user": f"{PERSON}-{name}", "image": name, "target_alias": name, "count": 9}
    metadata = [{"name": name, "content": name}]
    examples.store(
        examples.group(name, cloud, jobs=[job], aliases={name: [name]}, metadata=metadata)
    )
    group = Group.objects.get(name=name)
    group.worker_key = SECRET
    group.save()
    stored = group.clouds.get()
    stored.password, stored.is_polled = SECRET, True
    stored.save()
    started = timezone.now() - timedelta(minutes=1)
    Poll.objects.create(group=group, cloud=stored, started_at=started, failures=1, error=name)
    life = VMLife(cloud=stored, vm=stored.vms.get(), vmid=name, name=name, origin="plan")
    life.user, life.image, life.began_at = f"{PERSON}-{name}", name, started
    life.note(name)
    life.save()
    times = dict.fromkeys(["booted_at", "failed_at", "until"], started + timedelta(hours=1))
    stored.holds.create(flavor=f"big-{name}", failures=1, reason=name, **times)
    stored.hours.create(month="2026-01", seconds=3600)
    return group
