from accounting.models.broker import Broker
from accounting.models.jobs import Account, CeRecord, Identity, Job, Tally, job_record
from accounting.models.months import Month
from accounting.models.policies import Benchmark, MappingRule, Retention, attribution_for
from accounting.models.publishing import OutboxMessage, Publication, PublishingSettings
from accounting.models.sources import LogFile, LogSource, RejectedRecord, log_folders
from accounting.models.summaries import DailyUsage, Summary

__all__ = [
    "Account",
    "Benchmark",
    "Broker",
    "CeRecord",
    "DailyUsage",
    "Identity",
    "Job",
    "LogFile",
    "LogSource",
    "MappingRule",
    "Month",
    "OutboxMessage",
    "Publication",
    "PublishingSettings",
    "RejectedRecord",
    "Retention",
    "Summary",
    "Tally",
    "attribution_for",
    "job_record",
    "log_folders",
]
