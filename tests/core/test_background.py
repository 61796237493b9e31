import logging
import queue
import threading
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from portal.core.background import Later, Queue, broker, report_progress, runner, task, tasks
from portal.core.background.sweep import create_schedules, sweep
from portal.core.errors import Refusal
from portal.core.models import Schedule, Site, TaskRun

pytestmark = pytest.mark.postgresql

Status = TaskRun.Status


@pytest.fixture
def declare(db):
    """Declare a task for one test."""
    Schedule.objects.all().delete()
    yield lambda function, **options: task("test.work", Queue.POLL, **options)(function)
    del tasks()["test.work"]


@pytest.fixture
def hints(monkeypatch):
    sent = []
    monkeypatch.setattr(broker, "send", lambda name, queue, run: sent.append(run) or True)
    return sent


def make_due(run):
    past = timezone.now() - timedelta(seconds=1)
    run.store(due_at=past, remind_at=past)


def test_requests_share_a_waiting_run(declare, site):
    work = declare(lambda site: None, subject=Site)
    other = Site.objects.create(name="OTHER")
    assert work.request(site) == work.request(site) != work.request(other)


def test_a_request_during_a_run_gets_a_run_of_its_own(declare):
    later = []
    work = declare(lambda: later.append(work.request()))
    first = work.request()
    runner.carry_out(first.pk)
    assert later[0] != first
    assert TaskRun.objects.get(pk=later[0].pk).status == Status.WAITING


def test_a_rolled_back_edit_owes_nothing(declare):
    work = declare(lambda: None)
    with transaction.atomic():
        work.request()
        transaction.set_rollback(True)
    assert not TaskRun.objects.filter(task=work.name).exists()


def test_a_repeated_message_does_not_repeat_the_work(declare):
    calls = []
    run = declare(lambda: calls.append(1)).request()
    runner.carry_out(run.pk)
    runner.carry_out(run.pk)
    assert calls == [1]


def test_a_run_keeps_its_result_progress_and_our_own_log(declare):
    def work():
        logging.getLogger("accounting.test").info("Read a\0b")
        logging.getLogger("botocore").warning("secret")
        report_progress(1, 4)
        return f"Saw {TaskRun.objects.get(task='test.work').progress}%"

    run = declare(work).request()
    runner.carry_out(run.pk)
    run.refresh_from_db()
    assert (run.status, run.result, run.progress) == (Status.SUCCEEDED, "Saw 25%", 100)
    assert run.log.endswith("INFO Read a\\x00b")


def test_a_refusal_fails_the_run_at_once(declare):
    def work():
        raise Refusal("No such folder.")

    run = declare(work).request()
    runner.carry_out(run.pk)
    run.refresh_from_db()
    assert (run.status, run.result, run.attempts) == (Status.FAILED, "No such folder.", 1)


def test_another_error_is_retried_later_and_then_given_up(declare):
    run = declare(lambda: 1 / 0).request()
    for attempt in range(1, runner.MAX_ATTEMPTS):
        runner.carry_out(run.pk)
        runner.carry_out(run.pk)  # too early
        run.refresh_from_db()
        assert (run.status, run.attempts) == (Status.WAITING, attempt)
        make_due(run)
    runner.carry_out(run.pk)
    run.refresh_from_db()
    assert run.status == Status.FAILED
    assert "ZeroDivisionError" in run.result


def test_a_deleted_subject_is_no_failure(declare, site):
    run = declare(lambda site: 1 / 0, subject=Site).request(site)
    site.delete()
    runner.carry_out(run.pk)
    run.refresh_from_db()
    assert (run.status, run.result) == (Status.SUCCEEDED, "EXAMPLE-SITE no longer exists.")


def test_old_runs_are_dropped(declare):
    work = declare(lambda: None)
    for _ in range(runner.KEPT_RUNS + 3):
        runner.carry_out((last := work.request()).pk)
    assert last.siblings().count() == runner.KEPT_RUNS
    assert last in last.siblings()


def test_the_sweep_sends_a_lost_message_again_but_not_at_every_turn(declare, hints):
    run = declare(lambda: None).request()
    make_due(run)
    sweep()
    sweep()
    assert hints == [run.pk]


def test_the_sweep_takes_back_a_run_whose_worker_died(declare):
    run = declare(lambda: None).request()
    run.store(status=Status.RUNNING, attempts=1)
    sweep()
    run.refresh_from_db()
    assert run.status == Status.WAITING


def test_a_due_schedule_runs_once_and_keeps_its_time_of_day(declare, site):
    declare(lambda site: None, subject=Site, every=timedelta(days=1))
    create_schedules()
    missed = timezone.now() - timedelta(days=3, hours=2)
    Schedule.objects.update(enabled=False)
    Schedule.objects.filter(task="test.work").update(enabled=True, next_run_at=missed)
    sweep()
    TaskRun.objects.update(status=Status.SUCCEEDED)
    sweep()
    assert [run.subject for run in TaskRun.objects.filter(task="test.work")] == [site.name]
    assert Schedule.objects.get(task="test.work").next_run_at == missed + timedelta(days=4)


@pytest.mark.django_db(transaction=True)
def test_a_run_that_a_thread_finishes_is_running_until_it_has_its_outcome(declare):
    reply, threads = threading.Event(), queue.SimpleQueue()

    def finish():
        threads.put(threading.current_thread())
        reply.wait(20)
        raise Refusal("The cloud said no.")

    run = declare(lambda: Later(finish)).request()
    runner.carry_out(run.pk)
    sweep()
    assert TaskRun.objects.get(pk=run.pk).status == "running"
    reply.set()
    threads.get().join()
    run.refresh_from_db()
    assert (run.status, run.result) == ("failed", "The cloud said no.")


def test_work_goes_on_after_a_clock_that_ran_a_year_fast(declare, hints):
    work = declare(lambda: None, every=timedelta(hours=1))
    create_schedules()
    run, next_year = work.request(), timezone.now() + timedelta(days=365)
    run.store(due_at=next_year, remind_at=next_year)
    Schedule.objects.update(next_run_at=next_year)
    sweep()
    assert run.pk in hints
    assert Schedule.objects.get(task="test.work").next_run_at <= timezone.now() + timedelta(hours=1)


def test_expired_sessions_are_removed(db, run_tasks):
    for key, days in (("expired", -1), ("current", 1)):
        Session.objects.save(key, {"a": 1}, timezone.now() + timedelta(days=days))
    tasks()[Schedule.objects.get(task="core.clear_sessions").task].request()
    run_tasks()
    assert Session.objects.get().pk == "current"
