"""Every kind of finding. Programs rely on the names, and `docs/console.md` explains each."""

from enum import StrEnum
from typing import Self


class Severity(StrEnum):
    SERIOUS = "serious"  # work is being lost or misreported, or cannot start
    WARNING = "warning"  # what the site declares and what it does disagree
    NOTICE = "notice"


class Rule(StrEnum):
    """A rule's name and its severity. Some have a second severity, for their mild cases."""

    severity: Severity
    mild_severity: Severity

    def __new__(cls, name: str, severity: Severity, mild: Severity | None = None) -> Self:
        rule = str.__new__(cls, name)
        rule._value_, rule.severity, rule.mild_severity = name, severity, mild or severity
        return rule

    # The CRR against what ran
    VO_UNASSIGNED = "vo_unassigned", Severity.WARNING
    QUEUE_UNDECLARED = "queue_undeclared", Severity.WARNING
    CE_UNDECLARED = "ce_undeclared", Severity.WARNING
    SHARE_IDLE = "share_idle", Severity.NOTICE
    NO_RESOURCE = "no_resource", Severity.WARNING
    WALLTIME_EXCEEDED = "walltime_exceeded", Severity.WARNING
    CAPACITY_EXCEEDED = "capacity_exceeded", Severity.SERIOUS
    CAPACITY_DRIFT = "capacity_drift", Severity.WARNING
    BENCHMARK_MISMATCH = "benchmark_mismatch", Severity.SERIOUS
    CLOUD_CPUS_MISMATCH = "cloud_cpus_mismatch", Severity.WARNING

    # Logs and accounting
    NO_BENCHMARK = "no_benchmark", Severity.SERIOUS
    NO_VO = "no_vo", Severity.SERIOUS, Severity.NOTICE
    SOURCE_SILENT = "source_silent", Severity.SERIOUS, Severity.WARNING
    SOURCE_UNREADABLE = "source_unreadable", Severity.SERIOUS
    RECORDS_REJECTED = "records_rejected", Severity.WARNING
    SHIPPER_SILENT = "shipper_silent", Severity.SERIOUS
    SHIPPER_FAILING = "shipper_failing", Severity.SERIOUS
    SHIPPER_OUT_OF_DATE = "shipper_out_of_date", Severity.WARNING
    UPLOAD_CUT = "upload_cut", Severity.WARNING
    COUNTED_TWICE = "counted_twice", Severity.SERIOUS
    JOB_IDS_SHARED = "job_ids_shared", Severity.SERIOUS
    TIME_ZONE_WRONG = "time_zone_wrong", Severity.WARNING
    NO_CPU_TIME = "no_cpu_time", Severity.WARNING
    CE_QUIET = "ce_quiet", Severity.SERIOUS, Severity.WARNING
    UNSENT_SHARE = "unsent_share", Severity.SERIOUS
    HTCONDOR_FACTOR_IGNORED = "htcondor_factor_ignored", Severity.SERIOUS
    USAGE_DROP = "usage_drop", Severity.WARNING
    REPORTED_DIFFERS = "reported_differs", Severity.WARNING
    PLEDGE_BEHIND = "pledge_behind", Severity.WARNING
    COLLECTED_CRR = "collected_crr", Severity.WARNING
    COLLECTED_USAGE = "collected_usage", Severity.WARNING

    # Corrections
    FORGETTING_UNFINISHED = "forgetting_unfinished", Severity.SERIOUS
    MOVE_UNFINISHED = "move_unfinished", Severity.WARNING
    LATE_JOBS = "late_jobs", Severity.WARNING
    THAW_UNFINISHED = "thaw_unfinished", Severity.WARNING
    CLOCK_JUMPED = "clock_jumped", Severity.WARNING

    # APEL and clouds
    NO_FIRST_MONTH = "no_first_month", Severity.SERIOUS, Severity.WARNING
    MONTH_REPORTED = "month_reported", Severity.WARNING
    MONTH_WAITING = "month_waiting", Severity.SERIOUS
    MONTH_HELD = "month_held", Severity.SERIOUS
    PUBLISHING_PAUSED = "publishing_paused", Severity.SERIOUS
    JOBS_OVERWRITTEN = "jobs_overwritten", Severity.SERIOUS
    OUTBOX_WAITING = "outbox_waiting", Severity.SERIOUS, Severity.NOTICE
    CERTIFICATE_EXPIRING = "certificate_expiring", Severity.SERIOUS, Severity.WARNING
    POLL_FAILING = "poll_failing", Severity.SERIOUS, Severity.WARNING
    POLL_STALE = "poll_stale", Severity.SERIOUS
    POLL_SET_ASIDE = "poll_set_aside", Severity.WARNING
    QUOTA_ZERO = "quota_zero", Severity.SERIOUS
    BOOT_FAILING = "boot_failing", Severity.SERIOUS, Severity.WARNING
    CLOUD_PAUSED = "cloud_paused", Severity.SERIOUS
    VMS_NOT_LEAVING = "vms_not_leaving", Severity.WARNING
    VMS_UNATTENDED = "vms_unattended", Severity.WARNING
    VMS_UNCLAIMED = "vms_unclaimed", Severity.WARNING
    VMS_GET_NO_JOB = "vms_get_no_job", Severity.SERIOUS, Severity.WARNING
    CLOUD_UNCAPPED = "cloud_uncapped", Severity.SERIOUS
    SCHEDD_UNREADABLE = "schedd_unreadable", Severity.WARNING
    SCHEDULING_PAUSED = "scheduling_paused", Severity.SERIOUS
    TOKEN_EXPIRING = "token_expiring", Severity.SERIOUS, Severity.WARNING

    # The portal itself
    CHECK_FAILED = "check_failed", Severity.SERIOUS
