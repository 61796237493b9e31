"""What APEL should have of a month, worked out job by job and without the portal's publishing."""

from collections import Counter
from typing import NamedTuple

from accounting.models.erasures import pseudonym_of
from accounting.summaries.records import job_records
from tests.accounting.proof.world import USERS

DAY = 86_400


class Seen(NamedTuple):
    """A job as APEL counts it."""

    site: str
    user: str
    fqan: str
    ce: str
    wall: int
    cores: int
    benchmark: str
    work: float


class Fate(NamedTuple):
    is_local: bool
    is_young: bool
    seen: Seen | None  # None if it is not sent


def fates(world, month):
    """The name under which APEL should have a month, and the fate of each job by its id."""
    settings, message_format = world.settings_of(month.site), goes_as(world, month)
    jobs, found = job_records(month), {}
    if month.frozen:
        settings_then, jobs = world.frozen[month.site_id, month.month]
        if message_format.startswith("jobs") and not month.publications.exists():
            jobs = []
        elif message_format.startswith("jobs"):
            settings = settings_then
    theirs = settings.theirs.get(month.month, ())
    for job in jobs:
        is_local = job.infrastructure == "local"
        is_young = is_local and job.end_time >= world.now - DAY and not month.frozen
        stays = is_young or ce_of(job) in theirs or is_left_out(job, settings, month.month)
        goes = not stays and can_carry(message_format, job)
        found[job.local_job_id] = Fate(is_local, is_young, seen(job, settings) if goes else None)
    return settings.name, found


def totals_of(fates_by_id):
    totals = Counter()
    for job in filter(None, (fate.seen for fate in fates_by_id.values())):
        totals.update(NumberOfJobs=1, WallDuration=job.wall, NormalisedWallDuration=job.work)
    return totals


def goes_as(world, month):
    last = month.publications.first()
    return last.message_format if last else world.settings_of(month.site).format


def ce_of(job):
    return job.submit_host.partition(":")[0]


def is_left_out(job, settings, month):
    host = settings.host
    if host and ce_of(job) == host.submit_host:
        first, last = host.first_month or month, host.last_month or month
        if host.held_back or not first <= month <= last:
            return True
    is_excluded = settings.excluded and job.vo == settings.excluded
    return is_excluded or (job.infrastructure == "local" and not settings.local)


def can_carry(message_format, job):
    return not (
        job.service_level is None
        or (message_format == "normalised-v0.3" and job.service_level.type == "HEPscore23")
        or (message_format.startswith("jobs") and job.infrastructure == "grid" and not job.vo)
    )


def seen(job, settings):
    kind, level = job.service_level
    benchmark, level = ("HEPSPEC", level / 250) if kind == "Si2k" else (kind, level)
    user = "withheld" if settings.withholds else real_name(job.global_user_name)
    owner = f"{job.vo_group}/{job.vo_role}"
    wall, cores = job.wall_duration, job.processors
    return Seen(settings.name, user, owner, ce_of(job), wall, cores, benchmark, wall * level)


def real_name(shown):
    names = (name for user in USERS for name in (user, f"/CN={user}"))
    return next((name for name in names if pseudonym_of(name) == shown), shown)
