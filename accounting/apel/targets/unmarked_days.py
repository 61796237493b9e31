"""Judging a day of job records whose marks are not stored, by its count and its fingerprint."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta

from accounting.apel.domain.job_survey import JobSurvey
from accounting.apel.domain.policy import Policy
from accounting.apel.domain.rows import Row
from accounting.models import Publication, PublishingSettings, jobs_between
from accounting.summaries.records import job_records


def has_only_gained_jobs(last: Publication, day: date, policy: Policy) -> bool:
    """Tell whether the day still has every record that was sent of it, unchanged.

    Jobs that came later have higher ids. So the oldest jobs, as many as were sent and of the VOs
    and hosts that were sent, must give the stored fingerprint.
    """
    month, sent = last.month, last.days[day.isoformat()]
    if policy.local_before is not None:
        grace = timedelta(hours=PublishingSettings.of(month.site).grace_hours)
        grace_start = datetime.fromisoformat(sent["published_at"]) - grace
        policy = replace(policy, local_before=int(grace_start.timestamp()))
    vos = {str(total["VO"]).lower() for total in last.totals}
    hosts = {str(row["SubmitHost"]).lower() for row in last.ledger["sync"] if row["NumberOfJobs"]}
    jobs = jobs_between(month.site, day, day + timedelta(1)).order_by("end_time", "id")
    ids = list(jobs.values_list("pk", flat=True))

    def candidates() -> Iterator[tuple[int, Row]]:
        for pk, job in zip(ids, job_records(month, day), strict=False):
            for row in policy.job_rows([job]):
                if str(row["VO"]).lower() in vos and str(row["SubmitHost"]).lower() in hosts:
                    yield pk, row

    oldest = set(sorted(pk for pk, _ in candidates())[: sent["jobs"]])
    found = JobSurvey(row for pk, row in candidates() if pk in oldest).of(day)
    return (found.jobs, found.fingerprint) == (sent["jobs"], sent["fingerprint"])
