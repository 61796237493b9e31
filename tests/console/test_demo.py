import time
from types import SimpleNamespace

import pytest
from django.utils import timezone

from accounting.models import DailyUsage, Job
from portal.console.demo import accounting as demo
from portal.console.demo.example import load_example
from portal.console.services.findings import find
from portal.core.errors import Refusal
from portal.core.models import Site


def test_the_example_runs_up_to_today_has_real_findings_and_keeps_edits(db):
    load_example()
    assert (timezone.now().date() - DailyUsage.objects.latest("day").day).days <= 1
    rules = {finding.rule for finding in find()}
    assert rules == {"vo_unassigned", "cloud_cpus_mismatch", "records_rejected", "no_first_month"}
    resources = Site.objects.get().resources
    resources.update(comment="Edited")
    load_example()
    assert set(resources.values_list("comment", flat=True)) == {"Edited"}


def test_the_example_starts_again_soon_after_and_once_its_jobs_are_gone(db, monkeypatch):
    monkeypatch.setattr(demo, "JOBS_A_DAY", 5)
    site, now = Site.objects.create(name="EXAMPLE-SITE"), time.time()
    for hours in (0, 20, 20.01, 20.02):
        monkeypatch.setattr(
            demo, "time", SimpleNamespace(time=lambda h=hours: now + (h - 30) * 3600)
        )
        demo.load(site)
    keys = list(Job.objects.values_list("cluster", "job_id", "array_index"))
    assert len(keys) == len(set(keys))
    Job.objects.all().delete()
    demo.load(site)
    assert Job.objects.filter(cluster="slurm").exists()


def test_the_example_is_not_loaded_into_a_portal_in_use(admin_user):
    with pytest.raises(Refusal, match="in use"):
        load_example()
