"""A dump whose times have no zone, beside the same jobs with exact times."""

from datetime import UTC, date, datetime
from itertools import permutations
from random import Random
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from accounting.ingest.runs import read_source
from accounting.models import Job, LogSource
from portal.console.checks.figures import check_figures
from portal.console.domain.facts import Period
from tests.accounting.corrections.helpers import add_source, epoch
from tests.accounting.ingest.helpers import DAY, summarised_totals
from tests.accounting.publishing.helpers import Apel, choose, pending, run

pytestmark = pytest.mark.postgresql

HOUR = 3600
NOON = epoch("2026-03-11T12:00:00")
HEADER = "JobID|User|Start|End|Elapsed|TotalCPU|Partition|NCPUS|NNodes|NodeList|State\n"


def sacct(runs, zone=None):
    """Runs are an id, an end, and perhaps a wall and a CPU time. With no zone, times are exact."""

    def shown(time):
        return f"{datetime.fromtimestamp(time, ZoneInfo(zone)):%Y-%m-%dT%H:%M:%S}" if zone else time

    def line(job_id, end, wall=HOUR, cpu=600):
        return f"{job_id}|u|{shown(end - wall)}|{shown(end)}|{wall}|{cpu}|q|1|1|wn1|COMPLETED\n"

    return HEADER + "".join(line(*each) for each in runs)


@pytest.fixture
def read(site):
    """Reads some runs as a dump that was made in a zone, or else with their exact times."""
    sources = {name: add_source(site, name, format="slurm") for name in ("dump", "exact")}

    def read(runs, zone=None):
        source, folder = sources["dump" if zone else "exact"]
        (folder / str(len(list(folder.iterdir())))).write_text(sacct(runs, zone))
        source.refresh_from_db()
        counts, errors = read_source(source)
        assert errors == []
        return counts

    return read


def stored(*names):
    rows = Job.objects.values_list("job_id", "end_time", *names)
    assert sum(total["jobs"] for total in summarised_totals().values()) == len(rows)
    return sorted((int(job_id), *rest) for job_id, *rest in rows)


def findings():
    period = Period.recent(date(2026, 3, 20))
    return [seen for _, seen in check_figures(period, timezone.now())]


@pytest.mark.parametrize("zone", ["Europe/Zurich", "America/Chicago", "Asia/Kathmandu", "UTC"])
@pytest.mark.parametrize("dump_first", [True, False])
def test_each_job_counts_once_at_its_exact_time(read, zone, dump_first):
    runs = [(1, NOON), (2, NOON + 9), (3, epoch("2026-03-31T23:30:00"))]
    order = (zone, None) if dump_first else (None, zone)
    assert read(runs, order[0]).added == 3
    counts = read(runs, order[1])
    moves = dump_first and zone != "UTC"
    assert (counts.added, counts.replaced, counts.duplicates) == (0, 3 * moves, 3 * (not moves))
    assert stored() == runs
    assert [read(runs[1:], each).duplicates for each in order] == [2, 2]
    assert stored() == runs


def test_one_file_may_hold_both(site):
    source, folder = add_source(site, "farm", format="slurm")
    runs = [(1, NOON), (2, NOON + 9)]
    (folder / "log").write_text(sacct(runs, "Europe/Zurich") + sacct(runs))
    counts, _ = read_source(source)
    assert (counts.added, counts.duplicates, stored()) == (2, 2, runs)


@pytest.mark.parametrize(
    "other", [(1, NOON + 15 * 60), (1, NOON + HOUR + 1), (1, NOON + HOUR, 3599), (1, NOON + DAY)]
)
def test_another_run_of_the_id_is_another_job(read, other):
    read([other], "UTC")
    read([(1, NOON)])
    assert stored() == [(1, NOON), other[:2]]


def test_two_exact_runs_or_two_clusters_are_never_paired(read):
    read([(1, NOON), (1, NOON + HOUR)])
    LogSource.objects.filter(name="dump").update(cluster="other")
    read([(1, NOON + HOUR)], "Europe/Zurich")
    assert stored() == [(1, NOON), (1, NOON + HOUR), (1, NOON + 2 * HOUR)]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_runs_of_one_id_pair_at_the_offset_that_the_others_show(read, order):
    first, second, other = (7, NOON), (7, NOON + HOUR), (8, NOON + 5)
    steps = [([first, second, other], "Europe/Zurich"), ([other, first],), ([other, second],)]
    for step in order:
        read(*steps[step])
    read([first, second])  # as the shipper repeats itself
    assert stored() == [first, second, other]


@pytest.mark.parametrize("others", [[], [(8, NOON + 5)]])
def test_equal_ends_pair_first(read, others):
    read([(7, NOON), (7, NOON + HOUR), *others], "UTC")
    read([(7, NOON + HOUR), (7, NOON + 2 * HOUR), *others])
    assert stored() == [(7, NOON), (7, NOON + HOUR), (7, NOON + 2 * HOUR), *others]


def test_a_requeued_job_is_not_taken_for_an_offset_where_the_clock_is_right(read):
    read([(7, NOON), (8, NOON)], "UTC")
    read([(8, NOON)])
    read([(7, NOON + HOUR)])
    assert stored() == [(7, NOON), (7, NOON + HOUR), (8, NOON)]
    assert findings() == []


@pytest.mark.parametrize("seed", [1, 2, 21, 30])
def test_overlapping_pieces_in_any_order_give_the_true_jobs(read, seed):
    rng = Random(seed)
    zone = rng.choice(["Europe/Zurich", "Europe/London", "America/Chicago", "Asia/Kolkata"])
    begins = epoch(rng.choice(["2026-03-28", "2025-10-25", "2026-03-07"]))
    runs = []
    for job_id in range(1, 150):
        end, wall = begins + rng.randrange(3 * DAY), rng.choice([HOUR, HOUR, 77])
        for _ in range(rng.choice([1, 1, 1, 2, 3])):
            runs.append((job_id, end, wall))
            end += rng.choice([HOUR, 2 * HOUR, 4000])
    runs.sort(key=lambda each: each[1])
    third = len(runs) // 3
    pieces = [(runs[: 2 * third], zone), (runs[: 2 * third],), (runs[third:],)]
    for piece in rng.sample(pieces, 3):
        read(*piece)
    assert stored("wall_duration") == sorted(runs)


def test_a_job_that_has_gone_as_a_job_record_keeps_its_time(read, site):
    choose(site, message_format="jobs-v0.4", send_local_jobs=True)
    site.benchmarks.create(type="HEPscore23", level=10)
    apel = Apel()
    read([(1, NOON)], "Europe/Zurich")
    run("accounting_publish")
    read([(2, NOON)], "Europe/Zurich")
    assert read([(1, NOON), (2, NOON)]).replaced == 1
    assert stored() == [(1, NOON + HOUR), (2, NOON)]
    run("accounting_publish")
    apel.take_outbox()
    assert len(apel.jobs) == 2


def test_exact_times_that_move_a_job_between_closed_months_wait_in_both(read, site):
    choose(site, send_local_jobs=True, close_after_days=0)
    site.benchmarks.create(type="HEPscore23", level=10)
    end_of_march = epoch("2026-03-31T23:00:00")
    read([(1, NOON), (2, end_of_march)], "Europe/Zurich")
    run("accounting_publish")
    read([(2, end_of_march)])
    moves = [(row["month"], row["sent_jobs"], row["jobs"]) for row in pending()]
    assert moves == [("2026-03", 1, 2), ("2026-04", 1, 0)]


def test_reading_again_merges_what_an_earlier_release_counted_twice(read):
    read([(1, NOON)])
    read([(2, NOON)], "Europe/Zurich")
    Job.objects.update(job_id="1")
    assert read([(3, NOON), (1, NOON)]).replaced == 1
    assert stored() == [(1, NOON), (3, NOON)]


@pytest.mark.parametrize("order", list(permutations(range(2))))
def test_the_cpu_time_that_either_record_has_is_kept(read, order):
    steps = [([(1, NOON, HOUR, 0)],), ([(1, NOON, HOUR, 500)], "Europe/Zurich")]
    for step in order:
        read(*steps[step])
    assert stored("cpu_duration") == [(1, NOON, 500)]


def test_a_finding_names_the_zone_until_the_source_has_it(read):
    summer = int(datetime(2025, 7, 1, tzinfo=UTC).timestamp())
    read([(1, NOON), (2, summer), (3, NOON)], "America/Chicago")
    read([(1, NOON), (2, summer)])
    (seen,) = findings()
    assert (seen.rule, seen.subject) == ("time_zone_wrong", "dump")
    assert "America/Chicago fits" in seen.message
    assert "UTC-05:00 on 2026-03-11" in seen.evidence
    LogSource.objects.filter(name="dump").update(time_zone="America/Chicago")
    read([], "America/Chicago")
    assert (findings(), stored()) == ([], [(1, NOON), (2, summer), (3, NOON)])


def test_a_later_record_completes_only_a_job_that_has_no_cpu_time(read):
    read([(1, NOON, HOUR, 0), (2, NOON, HOUR, 5), (3, NOON, HOUR, 0), (3, NOON, HOUR, 30)])
    counts = read([(1, NOON, HOUR, 900), (1, NOON, HOUR, 0), (2, NOON, HOUR, 900)])
    assert (counts.replaced, counts.duplicates, counts.examples) == (1, 2, ("1",))
    assert stored("cpu_duration") == [(1, NOON, 900), (2, NOON, 5), (3, NOON, 30)]
    assert sum(total["cpu"] for total in summarised_totals().values()) == 935


@pytest.mark.parametrize(
    ("days", "jobs_a_day", "is_found"), [(18, 1, True), (1, 20, True), (2, 3, False)]
)
def test_days_with_no_cpu_time_are_a_finding(read, days, jobs_a_day, is_found):
    ends = [NOON + (7 - day) * DAY for day in range(days) for _ in range(jobs_a_day)]
    idle = [(number, end, HOUR, 0) for number, end in enumerate(ends, 2)]
    read([(1, NOON + 8 * DAY), *idle])
    assert [seen.rule for seen in findings()] == ["no_cpu_time"] * is_found
    read([each[:2] for each in idle])
    assert findings() == []
