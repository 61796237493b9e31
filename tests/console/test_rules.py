"""The rules are promised: the code, the manual and the releases name the same ones."""

import re

from portal.console.domain.rules import Rule, Severity
from tests.processes import ROOT

RELEASED_IN_50E75C6 = """
    benchmark_mismatch boot_failing capacity_exceeded ce_quiet ce_undeclared certificate_expiring
    clock_jumped cloud_cpus_mismatch cloud_paused collected_crr collected_usage counted_twice
    forgetting_unfinished htcondor_factor_ignored job_ids_shared jobs_overwritten late_jobs
    month_held move_unfinished no_benchmark no_resource no_vo outbox_waiting pledge_behind
    poll_failing poll_set_aside poll_stale publishing_paused queue_undeclared quota_zero
    records_rejected reported_differs share_idle shipper_failing shipper_silent source_silent
    source_unreadable thaw_unfinished unsent_share upload_cut usage_drop vms_not_leaving
    vms_unattended vo_unassigned walltime_exceeded
"""
ADDED_SINCE = """
    check_failed month_reported month_waiting no_cpu_time no_first_month shipper_out_of_date
    time_zone_wrong cloud_uncapped schedd_unreadable scheduling_paused token_expiring
    vms_get_no_job vms_unclaimed capacity_drift
"""


def rules_in(page):
    """Each rule in the page's tables of findings, with the severities that its row names."""
    text = (ROOT / "docs" / page).read_text()
    tables = re.findall(r"^\| (?:Rule|Finding) \|.*\n((?:\|.*\n)+)", text, re.MULTILINE)
    rows = (row.split("|", 2) for table in tables for row in table.splitlines())
    return {
        name: {severity for severity in Severity if re.search(rf"\b{severity}\b", rest)}
        for _, names, rest in rows
        for name in re.findall(r"`(\w+)`", names)
    }


def test_the_manual_lists_every_rule():
    assert {*rules_in("console.md"), *rules_in("federations.md")} == set(Rule)


def test_the_manual_gives_each_rules_severities():
    listed = rules_in("console.md")
    assert listed == {rule: {rule.severity, rule.mild_severity} for rule in map(Rule, listed)}


def test_no_released_rule_is_gone_or_renamed():
    assert set(Rule) == {*RELEASED_IN_50E75C6.split(), *ADDED_SINCE.split()}
