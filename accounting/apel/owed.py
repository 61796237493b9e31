"""What APEL is still owed, which retention and the deletion of a site must wait for."""

from enum import StrEnum

from accounting.apel.domain.policy import Hold
from accounting.apel.domain.rows import Kind
from accounting.apel.planning import Plan
from accounting.apel.status import enabled_broker
from accounting.models import Month, OutboxMessage
from accounting.models.publishing import KEPT_BACK
from portal.core.models import Site


class Owed(StrEnum):
    """Why APEL does not have jobs that it should. Each reads on from "3 jobs are"."""

    UNPUBLISHED = "due but not published"
    UNSENT = "published but not sent"
    HELD = "in a held month"
    NO_BENCHMARK = "waiting for a benchmark"


def owed_jobs(month: Month) -> dict[Owed, int]:
    """Count a month's owed jobs by reason. It is empty if none is owed.

    Jobs that the settings leave out are not owed. The month's summaries must be up to date. This
    takes no lock and stores nothing.
    """
    plan = Plan(month)
    if plan.is_left_out or (month.frozen and plan.goes_as_jobs):
        return {}
    held = plan.held_jobs()
    owed = {
        Owed.UNPUBLISHED: held.get(Hold.GRACE, 0),
        Owed.NO_BENCHMARK: sum(jobs for hold, jobs in held.items() if hold.is_fault),
    }
    if plan.is_due:
        whole_month = max(plan.content.jobs, plan.last.jobs if plan.last else 0)
        if plan.conflict:
            owed[Owed.HELD] = whole_month
        else:
            owed[Owed.UNPUBLISHED] += _changed_jobs(plan) or whole_month
    elif plan.goes_as_jobs:
        owed[Owed.UNSENT] = _unsent_job_records(month)
    return {reason: jobs for reason, jobs in owed.items() if jobs}


def owed_withdrawals(site: Site) -> list[str]:
    """Say why a site's record of what it has sent cannot be deleted. It is empty if it can.

    Zeros that wait in the outbox are sent even after the site has gone.
    """
    found = []
    for month in site.months.filter(publications__isnull=False).distinct().order_by("month"):
        plan = Plan(month)
        refused = OutboxMessage.objects.filter(KEPT_BACK, publication__month=month)
        if plan.held:
            found.append(f"{month} is held. Have APEL clear it, and then release it.")
        elif plan.last and (plan.last.jobs or plan.last.resend or not plan.last.complete):
            way_out = plan.obstacle or "Forget its jobs and publish, which withdraws them."
            found.append(f"APEL still has jobs of {month}. {way_out}")
        elif refused.exists():
            found.append(f"The broker has refused a message of {month}. Publish the month again.")
    return found


def _unsent_job_records(month: Month) -> int:
    """Unlike summaries, these could not be written again if the broker refused them."""
    waiting = OutboxMessage.objects.filter(publication__month=month, kind=Kind.JOBS, sent_at=None)
    at_risk = waiting if enabled_broker() else waiting.exclude(error="")
    return sum(at_risk.values_list("records", flat=True))


def _changed_jobs(plan: Plan) -> int:
    """A job that has moved from one key to another counts once."""
    content = plan.content
    counts = [(day.jobs_before, day.jobs) for day in content.days] + [
        (before["NumberOfJobs"] if before else 0, after["NumberOfJobs"])
        for before, after in content.summaries.changes
    ]
    gained = sum(after - before or after for before, after in counts if after >= before)
    return max(gained, sum(before - after for before, after in counts if after < before))
