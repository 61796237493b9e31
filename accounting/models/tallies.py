from django.db import models

from accounting.domain.periods import day_of
from accounting.models.jobs import UNCHECKED, Account, BulkRow, Identity


class Tally(BulkRow):
    """The jobs of one UTC day that agree in account, identity, size, cluster and benchmark.

    Summaries are added up from these, so new jobs cost a pass over their own days only.
    """

    account = models.ForeignKey(Account, models.DO_NOTHING, **UNCHECKED)
    identity = models.ForeignKey(Identity, models.DO_NOTHING, null=True, **UNCHECKED)
    node_count = models.IntegerField()
    processors = models.IntegerField()
    cluster = models.TextField(db_default="")
    # A site has thousands of nodes, and a tally for each would be nearly one for each job.
    node = models.TextField(
        db_default="",
        help_text="It stands for all nodes that the same benchmarks and power ratings name."
        " Empty if none does.",
    )
    jobs = models.BigIntegerField()
    wall = models.BigIntegerField()
    cpu = models.BigIntegerField()
    longest_wall = models.BigIntegerField()
    earliest_end = models.BigIntegerField()
    latest_end = models.BigIntegerField()
    gpu_seconds = models.BigIntegerField(db_default=0)
    gpu_jobs = models.BigIntegerField(db_default=0)
    jobs_with_wait = models.BigIntegerField(db_default=0)
    wait = models.BigIntegerField(db_default=0)
    wall_with_memory = models.BigIntegerField(db_default=0)
    memory_time = models.FloatField(db_default=0, help_text="KB times wall time.")

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["site", "latest_end"], name="tally_day")]

    def __str__(self) -> str:
        return f"{self.jobs} jobs of {day_of(self.latest_end)}"
