"""Refuses a snapshot that is small as a file, but would take long to store or to view."""

from cloudsched.domain.snapshot import Group, JobState
from portal.core.errors import Refusal

MAX_SETTINGS = 5_000  # each is stored by itself, and goes in the change log
# The views try each row of a group's idle jobs on each of its clouds and flavors.
MAX_CLOUD_PAIRS = 500_000
MAX_FLAVOR_PAIRS = 20_000_000


def check_size(groups: list[Group], source: str) -> None:
    settings = cloud_pairs = flavor_pairs = 0
    for group in groups:
        settings += 1 + len(group.aliases) + len(group.metadata)
        settings += sum(1 + len(cloud.metadata) for cloud in group.clouds)
        rows = sum(job.state == JobState.IDLE for job in group.jobs)
        cloud_pairs += rows * len(group.clouds)
        flavor_pairs += rows * sum(len(cloud.flavors) for cloud in group.clouds)
    for count, most, what in (
        (settings, MAX_SETTINGS, "groups, clouds, aliases and metadata files"),
        (cloud_pairs, MAX_CLOUD_PAIRS, "pairs of a cloud and a kind of idle job"),
        (flavor_pairs, MAX_FLAVOR_PAIRS, "pairs of a flavor and a kind of idle job"),
    ):
        if count > most:
            raise Refusal(f"{source}: It has {count:,} {what}, and may have {most:,}.")
