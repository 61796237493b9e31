from datetime import UTC, datetime
from typing import Self

from django.db import models

from cloudsched.domain.snapshot import JOB_KEYS, MAX_LONG_TEXT, Job, JobState
from cloudsched.models.fields import amount, optional_amount, optional_text, priority
from cloudsched.models.groups import Group
from portal.core.models import PortalModel


class JobRow(PortalModel):
    """All of a group's HTCondor jobs that differ only in when they were queued."""

    owner_path = "group"

    group = models.ForeignKey(Group, models.CASCADE, related_name="job_rows")
    count = models.PositiveBigIntegerField("jobs", default=1)
    state = models.CharField(
        max_length=9,
        default=JobState.IDLE.value,
        choices=[(state.value, state.value) for state in JobState],
    )
    queued = models.DateTimeField(help_text="When the oldest of them was submitted.")
    target_alias = optional_text("Keeps them to the clouds that this alias lists.")
    user = optional_text()
    job_priority = priority("Higher numbers come first.")
    instance_type = optional_text("The one flavor that they accept, as cloud:name.")
    image = optional_text()
    network = optional_text()
    keep_alive = optional_amount("Seconds that their VMs are kept when idle.")
    user_data = optional_text("Names extra contextualisation files.", max_length=MAX_LONG_TEXT)
    request_cpus = amount("For each job.", "cores", default=1)
    request_ram = amount("In MB, for each job.", "RAM")
    request_disk = amount("In GB, for each job.", "disk")
    request_swap = amount("In GB, for each job.", "swap")

    class Meta:
        ordering = ["group_id", "-job_priority", "queued", "id"]

    def __str__(self) -> str:
        return f"{self.count:,} {self.state}: {self.as_job().size}"

    @classmethod
    def of(cls, job: Job, group: Group) -> Self:
        keys = {key: getattr(job, key) for key in JOB_KEYS}
        queued = datetime.fromtimestamp(job.queued, UTC)
        return cls(group=group, count=job.count, state=job.state.value, queued=queued, **keys)

    def as_job(self) -> Job:
        keys = {key: getattr(self, key) for key in JOB_KEYS}
        return Job(self.count, JobState(self.state), int(self.queued.timestamp()), **keys)
