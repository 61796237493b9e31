"""What ties the example's three parts together."""

from django.utils import timezone

from accounting.domain.records import BenchmarkType
from cloudsched.models import Group
from portal.console.models import CloudLink, Pledge, SourceLink
from portal.core.models import VO, Site

PLEDGES = {"atlas": 8_000, "cms": 6_000, "lhcb": 3_000}


def load(site: Site) -> None:
    farm, cloud = (site.resources.get(name=name) for name in ("example-lsf", "example-cloud"))
    for source in site.log_sources.all():
        SourceLink.objects.get_or_create(source=source, defaults={"resource": farm})
    CloudLink.objects.get_or_create(resource=cloud, group=Group.objects.get(name="example-cloud"))
    for name, power in PLEDGES.items():
        vo, _ = VO.objects.get_or_create(name__iexact=name, defaults={"name": name})
        for year in (timezone.now().year - 1, timezone.now().year):
            pledge = {"power": power, "benchmark_type": BenchmarkType.HEPSPEC.value}
            Pledge.objects.get_or_create(site=site, vo=vo, year=year, defaults=pledge)
