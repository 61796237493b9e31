from django.db.models import Sum
from django.utils import timezone

from accounting.models import DailyUsage, Job, LogSource, RejectedRecord
from portal.console.demo import accounting as demo


def test_the_demo_site_is_busy_up_to_now_and_never_over_its_capacity(site, monkeypatch):
    monkeypatch.setattr(demo, "JOBS_A_DAY", demo.JOBS_A_DAY // 10)
    demo.load(site)
    demo.load(site)

    days = DailyUsage.objects.values("day").annotate(work=Sum("work")).order_by("day")
    share_of_capacity = 10 * sum(day["work"] for day in days) / (len(days) * 86_400 * 24_000)
    assert 0.6 < share_of_capacity < 0.8
    assert len(days) > 150
    assert (timezone.now().date() - days.last()["day"]).days <= 1
    assert RejectedRecord.objects.count() == 2
    assert set(LogSource.objects.values_list("format", "last_error")) == {
        (log_format, "") for log_format in ("htcondor", "arc-ce", "slurm", "lsf")
    }
    grid_jobs = Job.objects.exclude(identity=None)
    assert set(grid_jobs.values_list("cluster", flat=True)) == {"condor", "slurm", ""}
