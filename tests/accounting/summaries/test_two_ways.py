"""Wherever a figure has a quick way and a plain one, the two agree."""

from collections import Counter, defaultdict
from dataclasses import astuple, replace
from datetime import date
from random import Random

import pytest
from django.db.models import F

from accounting.apel.domain.figures import figures_of
from accounting.apel.effects import Calculator
from accounting.apel.publishing import publish_site
from accounting.apel.standing import Standing
from accounting.domain.message_formats import FORMATS, Kind
from accounting.domain.periods import DAY, day_of
from accounting.ingest.runs import read_source
from accounting.models import (
    DailyUsage,
    Job,
    Month,
    Publication,
    SubmitHostSettings,
    attribution_for,
)
from accounting.summaries import monthly
from accounting.summaries.monthly import monthly_sums
from accounting.summaries.quiet_ces import quiet_ces_of_month
from accounting.summaries.records import (
    count_unmatched_ce_records,
    job_records,
    summary_records,
    unmatched_ce_records,
)
from accounting.summaries.sheets import NewSheet
from accounting.summaries.summarise import summarise
from portal.console.demo.sample_logs import ce_line, lsf_line, write_logs
from tests.accounting.ingest.helpers import OCTOBER, one_job, some_jobs, summarised_totals
from tests.accounting.publishing.helpers import choose

pytestmark = pytest.mark.postgresql

EIGHT_DAYS = range(OCTOBER, OCTOBER + 8 * DAY)
SPAN = date(2025, 10, 1), date(2025, 11, 1)
OWNER = ("global_user_name", "vo", "vo_group", "vo_role", "submit_host", "infrastructure")


def add_terms(site):
    site.mapping_rules.create(field="user", pattern="cms00*", fqan="/cms/Role=local")
    site.benchmarks.create(type="HEPscore23", level="10.3335", valid_from="2025-10-02")
    site.benchmarks.create(type="Si2k", level=2501, nodes="wn0*", valid_until="2025-10-05")
    site.benchmarks.create(type="HEPSPEC", level=3, queue="grid_cms", scale_by_host_factor=True)
    site.benchmarks.create(type="HEPSPEC", level=7, submit_host="ce02.example.org")
    site.power_ratings.create(watts_per_core=9, nodes="wn1*", valid_from="2025-10-04")


@pytest.fixture
def varied(site, source, logs):
    choose(site)
    add_terms(site)
    write_logs(logs, some_jobs(400, span=EIGHT_DAYS))
    read_source(source)
    return Month.objects.get()


def assert_as_the_jobs_give(month):
    alike, usage = defaultdict(list), defaultdict(Counter)
    for job in job_records(month):
        key = (*(getattr(job, name) for name in OWNER), job.service_level)
        alike[*key, job.node_count, job.processors].append(job)
        level = job.service_level.normalised().level if job.service_level else 0
        usage[day_of(job.end_time), job.submit_host, job.vo, job.queue, job.processors].update(
            jobs=1, cpu=job.cpu_duration, work=float(job.wall_duration * job.processors * level)
        )
    assert {summary.key[3:]: astuple(summary)[1:] for summary in summary_records(month)} == {
        key: (
            *(pick(job.end_time for job in jobs) for pick in (min, max)),
            *(sum(job.wall_duration for job in jobs), sum(job.cpu_duration for job in jobs)),
            len(jobs),
        )
        for key, jobs in alike.items()
    }
    stored = defaultdict(Counter)
    for row in DailyUsage.objects.all():
        place = row.day, row.submit_host, row.vo, row.queue, row.processors
        stored[place].update(jobs=row.jobs, cpu=row.cpu_seconds, work=row.work)
    assert stored == {place: pytest.approx(dict(sums)) for place, sums in usage.items()}


def test_sheets_add_up_to_what_the_job_records_do(varied):
    assert_as_the_jobs_give(varied)


def test_they_do_when_days_are_read_ahead_on_another_connection(transactional_db, site, varied):
    assert_as_the_jobs_give(varied)
    site.benchmarks.update(level=F("level") + 1)
    summarise(site)
    assert_as_the_jobs_give(Month.objects.get())


def test_a_day_that_changes_after_it_was_read_ahead_is_read_again(site, varied, monkeypatch):
    day, read = OCTOBER // DAY, NewSheet.read

    def overtaken(month, date):
        monkeypatch.setattr(NewSheet, "read", read)
        early = read(month, date)
        Job.objects.filter(end_time__lt=OCTOBER + DAY).update(cpu_duration=1)
        Month.objects.update(change_count=F("change_count") + 1)
        return early

    monkeypatch.setattr(NewSheet, "read", overtaken)
    Month.objects.update(stale_days=[day])
    summarise(site)
    assert_as_the_jobs_give(Month.objects.get())


@pytest.mark.parametrize("form", [f for f in FORMATS.values() if f.kind is not Kind.SYNC], ids=str)
def test_a_months_total_is_that_of_its_records(varied, form):
    terms, rng = Standing.of(varied).terms, Random(form.name)
    for _ in range(4):
        policy = replace(
            terms.policy,
            format=form,
            local_before=rng.choice([None, OCTOBER + 3 * DAY + 5, OCTOBER + 99 * DAY]),
            exclude_vos=rng.choice([(), ("cms",)]),
            withhold_dns=rng.random() < 0.5,
        )
        chosen = replace(terms, policy=policy, benchmarks=terms.benchmarks[rng.randrange(2) :])
        figures, total = (
            figures_of(Calculator().rows(varied, chosen)),
            Calculator().total(varied, chosen),
        )
        _, _, jobs, core_seconds, work = zip(*figures, strict=True)
        assert total[2:] == (sum(jobs), sum(core_seconds), pytest.approx(sum(work), rel=1e-12))


def test_foreseen_records_are_those_that_summarising_makes(site, varied):
    site.benchmarks.create(type="HEPscore23", level="21.5", nodes="wn15*")
    foreseen = Calculator().rows(varied, Standing.of(varied).terms)
    summarise(site)
    month = Month.objects.get()
    assert month.rules_digest == attribution_for(site).digest(*SPAN)
    assert foreseen == Calculator().rows(month, Standing.of(month).terms)


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_a_month_at_rest_names_its_held_back_jobs_unread(
    site, varied, django_assert_num_queries, is_upgraded
):
    publish_site(site)
    if is_upgraded:
        Publication.objects.update(held_back=None)
    assert publish_site(site) == []
    standing = Standing.of(varied)

    with django_assert_num_queries(0):
        assert standing.is_at_rest
        noted = standing.wrongly_left_out

    assert noted == {why: jobs for why, jobs in standing.left_out.items() if why.is_fault} != {}


def test_remembered_sums_follow_every_change(
    site, source, logs, varied, monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(monthly, "ROWS_WORTH_REMEMBERING", 0)

    def late_job():
        write_logs(logs, [one_job(id=1)])
        read_source(source)

    def new_level():
        site.benchmarks.update(level=F("level") + 1)
        summarise(site)

    for change in (summarised_totals, late_job, new_level):
        change()
        for stop in (date(2025, 10, 3), SPAN[1]):
            found = monthly_sums([site.pk], SPAN[0], stop)
            with django_assert_num_queries(1):
                assert monthly_sums([site.pk], SPAN[0], stop) == found
            usage = DailyUsage.objects.filter(day__lt=stop).values_list("jobs", "work")
            *_, jobs, _, _, work = zip(*found[site.pk, SPAN[0]], strict=True)
            assert [sum(jobs), sum(work)] == pytest.approx([*map(sum, zip(*usage, strict=True))])


def test_the_remembered_count_of_unmatched_ce_records_follows_every_change(
    site, source, logs, django_assert_num_queries
):
    november = OCTOBER + 31 * DAY
    into_november = one_job(id=2, submitted=november - 50, started=november - 9, ended=november + 9)
    steps = [
        (lsf_line(one_job(id=1)), 0),
        (ce_line(into_november), 1),
        (ce_line(one_job(id=3)), 2),
        (lsf_line(into_november), 1),
        (lsf_line(one_job(id=3)), 0),
    ]
    for number, (line, unmatched) in enumerate(steps):
        (logs / f"{number}.log").write_text(line)
        read_source(source)
        month = site.months.get(month=SPAN[0])

        assert count_unmatched_ce_records(month) == unmatched_ce_records(month).count() == unmatched
        with django_assert_num_queries(2):
            assert count_unmatched_ce_records(month) == unmatched


def test_remembered_quiet_ces_follow_the_jobs_the_date_and_a_retirement(site, source, logs):
    def read(ce, days):
        jobs = (
            one_job(id=int(f"{ce}{day:02}{n:02}"), ce=f"ce{ce}", ended=OCTOBER + day * DAY + 5000)
            for day in days
            for n in range(30)
        )
        (logs / f"{ce}-{days[0]}.log").write_text("".join(ce_line(j) + lsf_line(j) for j in jobs))
        read_source(source)

    def quiet(day):
        return [
            (q.ce, q.last.day) for q in quiet_ces_of_month(site.pk, SPAN[0], date(2025, 10, day))
        ]

    read(1, range(25))
    read(2, range(15))
    assert (quiet(22), quiet(26)) == ([("ce2", 21)], [("ce2", 25)])
    read(2, range(22, 25))
    assert quiet(26) == [("ce2", 22)]
    read(2, range(15, 22))
    read(1, range(25, 30))
    assert quiet(31) == [("ce2", 30)]
    SubmitHostSettings.objects.create(site=site, submit_host="ce2", last_month=SPAN[0])
    assert quiet(31) == []
