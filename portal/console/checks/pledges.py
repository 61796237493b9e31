"""Are the pledges being met, and are the collected sites answering?"""

from datetime import UTC, datetime, time

from portal.console.checks import Found
from portal.console.domain.facts import Period
from portal.console.domain.observations import Fix, Observation
from portal.console.domain.rules import Rule
from portal.core.models import Site
from portal.federations.domain.pledges import VoYear
from portal.federations.models import CollectedCrr, CollectedSite, Federation
from portal.federations.models.collected import collected_parts
from portal.federations.services.report import owner_choice, years_under_way
from portal.federations.services.work import gaps

BEHIND_PERCENT = 90
# A job counts when it ends, so in a year's first weeks much of its work is still to be logged.
FIRST_JUDGED_AFTER_HOURS = 28 * 24


def check_pledges(period: Period, now: datetime) -> Found:
    """Find the pledges that are behind, from their first month to the period's end."""
    end = min(now, datetime.combine(period.end, time(), UTC))
    federations = list(Federation.objects.all())
    for owner, year, members in years_under_way(Site.objects.all(), federations, end):
        if _is_behind(year):
            site = owner if isinstance(owner, Site) else None
            yield site, _behind(owner, year, gaps(members, period.end, now))


def _is_behind(year: VoYear) -> bool:
    percent = year.total.percent
    is_judged = percent is not None and year.hours_passed >= FIRST_JUDGED_AFTER_HOURS
    return is_judged and (percent or 0) < BEHIND_PERCENT


def _behind(owner: Site | Federation, year: VoYear, unknown: list[str]) -> Observation:
    # In whole per cent, so that the stored finding is not rewritten at every look.
    evidence = [f"It has delivered {int(year.total.percent or 0)}% since {year.start:%B %Y}."]
    if unsent := round(100 * year.total.unsent_hours / year.total.pledged_hours):
        reason = year.total.reasons[0][0]
        evidence.append(f"A further {unsent}% was done but is not sent ({reason}).")
    if empty := [month for month in year.months if month.is_over and month.own.is_empty]:
        months = ", ".join(f"{month.start:%Y-%m}" for month in empty)
        evidence.append(f"The portal knows of no work for it in {months}.")
    return Observation(
        Rule.PLEDGE_BEHIND,
        year.vo,
        f"{owner} is under {BEHIND_PERCENT}% of its pledge to {year.vo} for {year.start.year}.",
        " ".join([*evidence, *unknown[:3]]),
        "Send the work that is held back, import reported summaries for months that the portal "
        "lacks, or give the VO a larger share. The report shows what the year still needs.",
        Fix(
            "Open the report",
            "federations_pledge_report",
            query={"owner": owner_choice(owner), "year": year.start.year},
        ),
        within=f"{owner_choice(owner)} {year.start.year}",
    )


def check_collection(period: Period, now: datetime) -> Found:
    for site in CollectedSite.objects.with_parts():
        for part in collected_parts(site) if site.is_followed else ():
            if part.pk and (problem := part.problem(now)):  # with no pk, its first turn is to come
                is_crr = isinstance(part, CollectedCrr)
                seen = Observation(
                    Rule.COLLECTED_CRR if is_crr else Rule.COLLECTED_USAGE,
                    site.name,
                    f"{site.federation} has no fresh {part.title} of {site}.",
                    problem,
                    f"Check its {'URL' if is_crr else 'address and token'}, or ask the site's "
                    "operators. The last good data is used meanwhile.",
                    Fix("Open the site", "federations_collectedsite_change", site.pk),
                    within=str(site.federation_id),
                )
                yield None, seen
